package hipify

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/diff"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/save"
)

const (
	backupSuffix = ".prehip"
	recordSuffix = ".hipified"
	recordHead   = "kernport hipify 1 "
)

var ownFile = lazy.Regexp(`\.(prehip(\.\d+)?|hipified)$`)

// isOwnFile finds the backups and records that a wildcard takes in on a second run.
func isOwnFile(path string) bool { return ownFile().MatchString(path) }

// A record is the last translation written to an output, before any edits were merged in.
// On disk it is recordHead, the origin and a line feed, then the text.
type record struct {
	// origin is a digest of the source and the options.
	origin string
	text   []byte
}

func recordPath(output string) string {
	return filepath.Join(filepath.Dir(output), "."+filepath.Base(output)+recordSuffix)
}

// readRecord returns nil if there is none.
func readRecord(output string) (*record, error) {
	content, err := os.ReadFile(recordPath(output))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	head, text, _ := bytes.Cut(content, []byte("\n"))
	origin, known := strings.CutPrefix(string(head), recordHead)
	if !known {
		return nil, fmt.Errorf("%s is damaged, or is from a newer kernport; %s is left as it is", recordPath(output), output)
	}
	return &record{origin, text}, nil
}

func (r *run) originOf(j *job) string {
	choices := fmt.Sprint(r.Surroundings.Version, r.roc, r.launchesAsFunction, r.includeDirs, r.defines, r.flags[absolute(j.input)])
	return fmt.Sprintf("%x", sha256.Sum256(append([]byte(choices), j.source...)))
}

// addOutputs adds a translation to the batch, with its record and any backup, and reports whether it is whole.
func (r *run) addOutputs(j *job) (whole bool, err error) {
	if j.text == nil || r.noOutput {
		return j.text != nil, nil
	} else if j.output == "" {
		_, err = r.Out.Write(j.text)
		return true, err
	}
	output := save.Output{Path: j.output, Text: j.text, InPlace: r.inPlace}
	info, err := os.Stat(j.output)
	if err == nil && !info.Mode().IsRegular() || save.IsDevice(j.output) {
		return true, r.batch.Add(output)
	}
	current, err := os.ReadFile(j.output)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return false, err
	}
	last, err := readRecord(j.output)
	if err != nil {
		return false, err
	}
	access := r.sources.Access(j.reads...).And(r.sources.Access(j.name))
	if !r.inPlace {
		output.Access = access
	}
	next, conflicts := record{r.originOf(j), j.text}, 0
	switch {
	case r.inPlace && !j.hasBackup:
		err = r.batch.Add(save.Output{Path: j.output + backupSuffix, Text: current, Like: info})
	case r.inPlace:
		if last != nil && last.origin == next.origin {
			// The headers that it includes have been translated since, and may tell less now.
			next.text = last.text
		}
		output.Text, conflicts, err = r.redoInPlace(j, current, info, last, next.text)
	case exists(j.output+backupSuffix) && resolved(j.output+backupSuffix) != resolved(j.input):
		// It was translated in place, so its record is of another source, and vouches for nothing.
	case last != nil && len(current) > 0:
		output.Text, conflicts = r.merge(j, current, last.text, next.text)
		output.MayReplace = save.AnyText
	case r.output != "":
		output.MayReplace = save.Kind{Input: j.input, From: ast.CUDA, To: ast.HIP}.NoSource
	}
	if err != nil {
		return false, err
	}
	// If the run dies between the two, the next one finds the same change on both sides.
	stored := save.Output{Path: recordPath(j.output), Text: append([]byte(recordHead+next.origin+"\n"), next.text...), Access: access, Like: info, MayReplace: save.AnyText}
	return conflicts == 0, errors.Join(r.batch.Add(output), r.batch.Add(stored))
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

var conflictMarker = lazy.Regexp(`(?m)^\x{feff}?<<<<<<< edited\r?$`)

func (r *run) merge(j *job, current, last, next []byte) (text []byte, conflicts int) {
	text, _ = diff.Merge(last, diff.Side{Label: "edited", Text: current}, diff.Side{Label: "translated", Text: next})
	if conflicts = len(conflictMarker().FindAllIndex(charset.Text(text), -1)); conflicts > 0 {
		r.say("%s was edited where %s has changed too; keep what is right, and remove the markers", j.output, j.name)
	} else if !bytes.Equal(text, next) {
		r.say("%s keeps the edits that were made to it", j.output)
	}
	return text, conflicts
}

// redoInPlace makes the new content of a file that has a backup.
func (r *run) redoInPlace(j *job, current []byte, info fs.FileInfo, last *record, next []byte) (text []byte, conflicts int, err error) {
	switch {
	case bytes.Equal(current, j.source), bytes.Equal(current, next):
		return next, 0, nil
	case last == nil:
		r.say("%s is not what %s gives, so it is taken as it is; copy the backup over it to start again", j.output, j.name)
		text = current
	default:
		if text, conflicts = r.merge(j, current, last.text, next); conflicts > 0 || bytes.Equal(text, next) {
			return text, conflicts, nil
		}
	}
	// The edits may be in CUDA.
	again, err := r.translate(j.input, j.output, text)
	if err != nil || again.text == nil || bytes.Equal(again.text, text) {
		return text, 0, err
	}
	r.report(again.diagnostics)
	for n := 1; ; n++ {
		if path := fmt.Sprintf("%s%s.%d", j.output, backupSuffix, n); !exists(path) {
			r.say("%s had CUDA in it again; that version is kept as %s", j.output, path)
			return again.text, 0, r.batch.Add(save.Output{Path: path, Text: current, Like: info})
		}
	}
}
