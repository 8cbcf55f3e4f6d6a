package review

import (
	"bytes"
	"cmp"
	"net/url"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// A sarif is the report in SARIF 2.1.0. Its results are the diagnostics, placed in the original files.
type sarif struct {
	names   []string
	results []object
}

type object = map[string]any

func (s *sarif) add(f *file, _ tally) {
	uri := (&url.URL{Path: cmp.Or(f.OldPath, f.NewPath)}).String()
	for _, d := range f.Diagnostics {
		if !slices.Contains(s.names, d.Name) {
			s.names = append(s.names, d.Name)
		}
		text := d.Message
		if d.Advice != "" {
			text += "; " + d.Advice
		}
		s.results = append(s.results, object{
			"ruleId": d.Name, "ruleIndex": slices.Index(s.names, d.Name), "level": d.Severity,
			// Single braces would be placeholders.
			"message": object{"text": strings.NewReplacer("{", "{{", "}", "}}").Replace(decode(text))},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": uri, "uriBaseId": "%SRCROOT%"},
				"region":           region(f.Before, d),
			}}},
		})
	}
}

// region places a diagnostic with columns in characters, since SARIF has none in bytes.
func region(source []byte, d diag.Diagnostic) object {
	line, start, end := max(d.Line, 1), d.Offset, d.Offset+d.Length
	if d.Length <= 0 || end > len(source) {
		return object{"startLine": line}
	}
	column := func(offset int) int {
		before := source[bytes.LastIndexAny(source[:offset], "\r\n")+1 : offset]
		return utf8.RuneCount(bytes.TrimPrefix(before, []byte(token.BOM))) + 1
	}
	return object{
		"startLine": line, "startColumn": column(start),
		"endLine": line + bytes.Count(source[start:end], []byte("\n")), "endColumn": column(end),
	}
}

func (s *sarif) encode(run Run, _ summary) ([]byte, error) {
	descriptors := make([]object, len(s.names))
	for i, name := range s.names {
		descriptors[i] = object{"id": name}
		if at := slices.IndexFunc(report.Kinds, func(k *report.Kind) bool { return k.Name == name }); at >= 0 {
			kind := report.Kinds[at]
			descriptors[i]["shortDescription"] = object{"text": kind.Summary}
			descriptors[i]["fullDescription"] = object{"text": strings.TrimSpace(kind.Summary + " " + kind.Detail)}
			descriptors[i]["help"] = object{"text": "What to do: " + kind.Advice + "."}
		}
	}
	return indented(object{
		"$schema": sarifSchema, "version": "2.1.0",
		"runs": []object{{
			"tool":       object{"driver": object{"name": "kernport", "version": run.Version, "rules": descriptors}},
			"columnKind": "unicodeCodePoints",
			"results":    append([]object{}, s.results...),
		}},
	})
}
