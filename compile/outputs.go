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
	"github.com/kernport/kernport/internal/front/dialect"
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

func (b *build) checkOutputs(inputs []string) error {
	for i, o := range b.outputs {
		existing, err := os.Stat(o.path)
		isSame := func(input string) bool {
			info, failure := os.Stat(input)
			return err == nil && failure == nil && os.SameFile(info, existing)
		}
		switch {
		case o.path == standardOutput && i > 0 && !o.text:
			return errors.New("standard output takes one binary; pass -S, or name a file")
		case o.path == standardOutput || o.path == os.DevNull:
		case slices.ContainsFunc(inputs, isSame):
			return fmt.Errorf("the output %s is an input, and would be overwritten; choose another place", o.path)
		case err == nil && dialect.OfPath(o.path) != 0:
			return fmt.Errorf("the output %s is a source file, and would be overwritten; choose another place", o.path)
		case err == nil && existing.IsDir():
			return fmt.Errorf("the output %s is a folder", o.path)
		case slices.ContainsFunc(b.outputs[:i], func(earlier output) bool { return earlier.path == o.path }):
			return fmt.Errorf("two inputs would both become %s; compile them one by one, with -o", o.path)
		}
	}
	return nil
}

func (b *build) deliver() (paths []string, err error) {
	for _, o := range b.outputs {
		content, err := os.ReadFile(o.made)
		switch {
		case err != nil:
		case o.path == standardOutput:
			_, err = b.Stdout.Write(content)
		default:
			paths, err = append(paths, o.path), o.write(content)
		}
		if err != nil {
			return nil, err
		}
	}
	return paths, nil
}

func (o output) write(content []byte) error {
	if err := save.File(o.path, content); err != nil {
		return err
	}
	info, err := os.Stat(o.path)
	if err != nil || !info.Mode().IsRegular() {
		return err
	}
	if mode := info.Mode().Perm(); o.executable {
		// Whoever may read it may run it.
		err = os.Chmod(o.path, mode|mode&0o444>>2)
	}
	// An output that has not changed must still look new to make.
	return errors.Join(err, os.Chtimes(o.path, time.Time{}, time.Now()))
}
