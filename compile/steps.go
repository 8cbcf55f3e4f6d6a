package compile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/compile/internal/arch"
	"github.com/kernport/kernport/compile/internal/driver"
	"github.com/kernport/kernport/compile/internal/emitted"
	"github.com/kernport/kernport/compile/internal/process"
	"github.com/kernport/kernport/compile/internal/stage"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/report"
)

func (b *build) compile(ctx context.Context, u *unit) error {
	if u.source == nil {
		return nil
	}
	defer b.workOn(u.source.Name)()
	_, isVendor := u.compiler.(driver.Linker)
	prepare := u.source.Prepare
	if b.SingleSource && u.target != ast.OpenCL {
		prepare = u.source.SingleSource
	}
	prepared, diagnostics, err := prepare(b.translation(u.target), isVendor, b.scratch)
	if b.report(diagnostics); err != nil {
		return err
	} else if prepared == nil {
		return ErrSource
	}
	if stage.IsCXXForOpenCL(prepared.Path) && u.source.Dialect != ast.OpenCL {
		return b.cxxKernels(ctx, u)
	}
	job := driver.Job{Unit: prepared, Flags: u.flags}
	offloader, offloads := u.compiler.(driver.Offloader)
	if hostOnly := u.product == Object && !isVendor; offloads && (u.arches == nil || hostOnly) {
		if err := b.requireNoDeviceCode(ctx, u, offloader, job); err != nil {
			return err
		}
	}
	if u.product < DeviceCode {
		line, err := offloader.Object(job, u.arches, u.made[0])
		if err != nil {
			return err
		}
		return b.run(ctx, line, b.Launcher)
	}
	for i, a := range u.deviceArches() {
		if err := b.deviceCode(ctx, u, job, a, u.made[i]); err != nil {
			return err
		}
	}
	return nil
}

// deviceArches has one arch even where none was given: none for SPIR-V, or any for a unit with no device code.
func (u *unit) deviceArches() []arch.Arch {
	switch {
	case u.arches != nil:
		return u.arches
	case u.target == ast.OpenCL:
		return []arch.Arch{""}
	}
	return []arch.Arch{arch.Example[u.target]}
}

// requireNoDeviceCode is the offload-arch rule, and the test of whether a host object is enough.
func (b *build) requireNoDeviceCode(ctx context.Context, u *unit, compiler driver.Offloader, job driver.Job) error {
	for _, a := range u.deviceArches() {
		if !a.Bundled() {
			a = arch.Example[u.target]
		}
		survey := b.temporary(".s")
		line, read, err := compiler.Survey(job, a, survey)
		if err != nil {
			return err
		}
		if err := b.run(ctx, line, ""); err != nil || b.DryRun {
			return err
		}
		text, err := os.ReadFile(survey)
		if err != nil {
			return err
		}
		if found := read(string(text)); len(found) > 0 && u.arches != nil {
			return b.needsVendor(u, fmt.Sprintf("%s has the %s `%s`, so its object", u.source.Name, found[0].Kind, found[0].Name))
		} else if len(found) > 0 {
			b.report([]diag.Diagnostic{missingArch(u, found[0])})
			return ErrSource
		}
	}
	return nil
}

func missingArch(u *unit, d emitted.Definition) diag.Diagnostic {
	message := fmt.Sprintf("the %s `%s` must be compiled for a GPU, and no --offload-arch was given", d.Kind, d.Name)
	if d.Kind == emitted.Function {
		message = "with -fgpu-rdc, " + message
	}
	advice := fmt.Sprintf("pass --offload-arch with the GPU's name, such as %s, or with %s", arch.Example[u.target], arch.Native)
	word, _, _ := strings.Cut(d.Name, "<")
	return u.source.Place(report.OffloadArch, d.File, d.Line, word, message, advice)
}

var unlinkedMath = lazy.Regexp(`(?m)^\.extern \.func .*\b__nv_(\w+)`)

func (b *build) deviceCode(ctx context.Context, u *unit, job driver.Job, a arch.Arch, made string) error {
	lines, err := u.compiler.Device(job, a, u.product == DeviceAssembly, made)
	if err != nil {
		return err
	}
	launcher := b.Launcher
	for _, line := range lines {
		if err := b.run(ctx, line, launcher); err != nil {
			return err
		}
		// Only the first command compiles source.
		launcher = ""
	}
	if _, isClang := u.compiler.(*driver.Clang); isClang && u.target == ast.CUDA {
		// Clang accepts such PTX, and only NVIDIA's driver would refuse it.
		ptx, _ := os.ReadFile(made)
		if call := unlinkedMath().FindSubmatch(ptx); call != nil {
			return fmt.Errorf("%s calls %s on the device, which needs NVIDIA's libdevice; run `kernport backend install --with cuda`", u.source.Name, call[1])
		}
	}
	return nil
}

func (b *build) link(ctx context.Context, units []*unit, libraries []string) error {
	var inputs []string
	for _, u := range units {
		inputs = append(inputs, u.made...)
	}
	for _, library := range libraries {
		// The vendors' compilers hand names to a shell. A shared library keeps its own, which the program records.
		path, err := filepath.Abs(library)
		if err == nil && (process.Command{Args: []string{path}}).String() != path {
			link := b.temporary(filepath.Ext(path))
			path, err = link, os.Symlink(path, link)
		}
		if inputs = append(inputs, path); err != nil {
			return err
		}
	}
	u := units[0]
	return b.run(ctx, u.compiler.(driver.Linker).Link(u.flags, u.arches, inputs, b.outputs[0].made), "")
}

// A compiler that dies may still exit as it does for an error in the source.
var crashed = lazy.Regexp(`PLEASE submit a bug report|command failed due to signal|died due to signal|unable to execute command|Stack dump:`)

// stackDump is what an LLVM tool prints of itself when it crashes, to the end of its messages.
var stackDump = lazy.Regexp(`(?ms)^(PLEASE submit a bug report|Stack dump).*`)

// workOn names the user's file for the commands that follow, unless one is named. It returns the function that ends that.
func (b *build) workOn(name string) (done func()) {
	outer := b.subject
	b.subject = cmp.Or(outer, name)
	return func() { b.subject = outer }
}

// crashOf reports a tool that has died against the file that it was given.
func (b *build) crashOf(tool string, err error) error {
	if b.subject == "" {
		return fmt.Errorf("%s crashed or could not start (%w), and nothing was written; see `kernport backend status`", tool, err)
	}
	return fmt.Errorf("%s: %s crashed or could not start (%w) while it built this file, and nothing was written; "+
		"-v shows its command and all that it printed, and `kernport backend status` checks the install", b.subject, filepath.Base(tool), err)
}

// run executes a command whose last argument is its output.
func (b *build) run(ctx context.Context, line driver.Line, launcher string) error {
	if err := b.execute(ctx, line, launcher); err != nil || b.DryRun {
		return err
	}
	if _, err := os.Stat(line[len(line)-1]); err != nil {
		return fmt.Errorf("%s wrote no output; see `kernport backend status`", cmp.Or(launcher, line[0]))
	}
	return nil
}

// execute runs a command, and tells errors in the source from a broken tool.
func (b *build) execute(ctx context.Context, line driver.Line, launcher string) error {
	command := process.Command{Args: line, Env: b.env}
	if launcher != "" {
		command.Args = slices.Concat([]string{launcher}, line)
	}
	if b.Verbose || b.DryRun {
		_, _ = fmt.Fprintln(b.Stderr, command)
	}
	if b.DryRun {
		return nil
	}
	messages, err := command.Output(ctx)
	if ctx.Err() != nil {
		return ctx.Err()
	}
	b.recorder.Ran(line[0])
	messages = b.recorder.Linked(messages)
	if b.Verbose {
		_, _ = io.WriteString(b.Stderr, messages)
	} else {
		_, _ = io.WriteString(b.Stderr, stackDump().ReplaceAllString(messages, ""))
	}
	if err == nil {
		return nil
	}
	var exit *exec.ExitError
	if !errors.As(err, &exit) || !exit.Exited() || crashed().MatchString(messages) || exit.ExitCode() == cannotLoad || !strings.Contains(messages, "error") && !strings.Contains(messages, "fatal") {
		return b.crashOf(command.Args[0], err)
	}
	for _, feature := range driver.MissingFeatures(messages) {
		_, _ = fmt.Fprintf(b.Stderr, "note: the optional feature %s is off; --cl-ext +%[1]s turns it on, in OpenCL C 3.0\n", feature)
	}
	return ErrSource
}

// cannotLoad is the exit status of a program that lacks a shared library.
const cannotLoad = 127
