package review

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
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
	prefix  string
	names   []string
	results []object
}

type object = map[string]any

func (s *sarif) add(f *file, _ tally) {
	uri := (&url.URL{Path: s.prefix + cmp.Or(f.OldPath, f.NewPath)}).String()
	seen := map[string]int{}
	for _, d := range f.Diagnostics {
		if !slices.Contains(s.names, d.Name) {
			s.names = append(s.names, d.Name)
		}
		text := d.Message
		if d.Advice != "" {
			text += "; " + d.Advice
		}
		hash := fingerprint(uri, d)
		seen[hash]++
		s.results = append(s.results, object{
			"partialFingerprints": object{"kernport/v1": fmt.Sprintf("%s:%d", hash, seen[hash])},
			"ruleId":              d.Name, "ruleIndex": slices.Index(s.names, d.Name), "level": d.Severity,
			// Single braces would be placeholders.
			"message": object{"text": strings.NewReplacer("{", "{{", "}", "}}").Replace(decode(text))},
			"locations": []object{{"physicalLocation": object{
				"artifactLocation": object{"uri": uri, "uriBaseId": "%SRCROOT%"},
				"region":           region(f.Before, d),
			}}},
		})
	}
}

// fingerprint identifies a diagnostic by its file, its kind and the text of its line without blanks,
// so that it stays the same when lines move, are indented or get other ends, and when a message is reworded.
func fingerprint(uri string, d diag.Diagnostic) string {
	sum := sha256.Sum256([]byte(uri + "\x00" + d.Name + "\x00" + strings.Join(strings.Fields(d.Source), "")))
	return hex.EncodeToString(sum[:16])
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
		if kind := report.Named(name); kind.Name != "" {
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
