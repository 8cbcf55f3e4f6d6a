package compile

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/save"
)

// An output is made in the scratch folder, and goes to its path once the whole build is done.
type output struct {
	path, made       string
	text, executable bool
}

const standardOutput = "-"

// A format is a kind of device code, with its extensions as a binary and as text.
type format struct{ binary, text string }

var (
	ptx     = format{".ptx", ".ptx"}
	amdgpu  = format{".hsaco", ".s"}
	bitcode = format{".bc", ".ll"}
	spirv   = format{".spv", ".spvasm"}
)

func (u *unit) format() format {
	switch {
	case u.target == ast.CUDA:
		return ptx
	case u.target == ast.OpenCL && u.arches == nil:
		return spirv
	case u.target == ast.HIP && u.flags.Relocatable:
		return bitcode
	}
	return amdgpu
}

func (b *build) planOutputs(u *unit) {
	if u.source == nil {
		return
	}
	stem := strings.TrimSuffix(filepath.Base(u.source.Name), filepath.Ext(u.source.Name))
	if u.product < DeviceCode {
		u.made = []string{b.temporary(".o")}
		b.outputs = append(b.outputs, output{path: cmp.Or(b.Output, stem+".o"), made: u.made[0]})
		return
	}
	extension := u.format().binary
	if u.product == DeviceAssembly {
		extension = u.format().text
	}
	for _, a := range u.deviceArches() {
		path := cmp.Or(b.Output, stem+extension)
		if len(u.arches) > 1 && path != standardOutput && path != os.DevNull {
			path = strings.TrimSuffix(path, filepath.Ext(path)) + "-" + strings.ReplaceAll(string(a), ":", "-") + filepath.Ext(path)
		}
		o := output{path: path, made: b.temporary(extension), text: extension == u.format().text}
		u.made, b.outputs = append(u.made, o.made), append(b.outputs, o)
	}
}

// checkOutputs refuses, before anything is built, the outputs that cannot be written.
func (b *build) checkOutputs(inputs []string) error {
	var files []save.Output
	var paths []string
	for i, o := range b.outputs {
		switch {
		case o.path == standardOutput && i > 0 && !o.text:
			return errors.New("standard output takes one binary; pass -S, or name a file")
		case o.path == standardOutput || o.path == os.DevNull:
		case slices.Contains(paths, o.path):
			return fmt.Errorf("two inputs would both become %s; compile them one by one, with -o", o.path)
		default:
			file := b.file(o)
			if o.path != b.Output {
				file.MayReplace = save.AnyText // it may be just what this build makes, so deliver judges it
			}
			paths, files = append(paths, o.path), append(files, file)
		}
	}
	b.batch = save.NewBatch(inputs...)
	b.batch.RecordIn(filepath.Dir(b.Output), paths...)
	return b.batch.Check(files...)
}

// file says what an output may replace. Assembly that the user did not name may be hand-written, so only the record vouches for it.
func (b *build) file(o output) save.Output {
	file := save.Output{Path: o.path, Executable: o.executable}
	if o.path == b.Output {
		file.MayReplace = save.Kind{}.NoSource
	} else if !o.text {
		file.MayReplace = save.NoText
	}
	return file
}

// deliver writes the outputs, which are as private as the files that were read.
func (b *build) deliver(read []string) (paths []string, err error) {
	access := save.NewSources(".").Access(read...)
	for _, o := range b.outputs {
		file := b.file(o)
		file.Text, err = os.ReadFile(o.made)
		switch file.Access = access; {
		case err != nil:
		case o.path == standardOutput:
			_, err = b.Stdout.Write(file.Text)
		default:
			paths, err = append(paths, o.path), b.batch.Add(file)
		}
		if err != nil {
			return nil, err
		}
	}
	if err := b.batch.Commit(); err != nil {
		return nil, err
	}
	for _, path := range paths {
		// An output that has not changed must still look new to make.
		if info, missing := os.Stat(path); missing == nil && info.Mode().IsRegular() {
			err = errors.Join(err, os.Chtimes(path, time.Time{}, time.Now()))
		}
	}
	return paths, err
}
