package driver

import (
	"github.com/kernport/kernport/compile/internal/arch"
	"github.com/kernport/kernport/compile/internal/emitted"
	"github.com/kernport/kernport/compile/internal/stage"
	"github.com/kernport/kernport/internal/front/clext"
)

// Flags are the user's choices that every compiler takes.
type Flags struct {
	Defines     []string
	Optimize    string
	Std         string
	Relocatable bool
	Features    clext.Features
	// Scratch is a folder for files that the commands need.
	Scratch string
}

// A Job is a unit with its flags.
type Job struct {
	*stage.Unit
	Flags
}

// A Line is a program and its arguments.
type Line []string

// A Compiler builds device code for one arch.
type Compiler interface {
	// Device returns the commands that write assembly or a binary to output.
	Device(j Job, a arch.Arch, assembly bool, output string) ([]Line, error)
}

// An Offloader also builds the host's side of CUDA or HIP.
type Offloader interface {
	Compiler
	// Survey returns the command that writes to output what the unit puts on the device,
	// and the function that reads it.
	Survey(j Job, a arch.Arch, output string) (Line, func(text string) []emitted.Definition, error)
	// Object returns the command that builds an object. With no arch it has the host's side alone.
	Object(j Job, arches []arch.Arch, output string) (Line, error)
}

// A Linker also builds executables.
type Linker interface {
	// Link returns the command that joins objects and libraries.
	Link(f Flags, arches []arch.Arch, inputs []string, output string) Line
}

// The defaults for CUDA and HIP, which are what nvcc and hipcc use for device code.
const (
	defaultOptimize = "3"
	defaultStd      = "c++17"
)

func each(flag string, values []string) (args []string) {
	for _, value := range values {
		args = append(args, flag+value)
	}
	return args
}

func when(condition bool, args ...string) []string {
	if condition {
		return args
	}
	return nil
}

func (j Job) includes() []string {
	return append(each("-iquote", j.QuoteDirs), each("-I", j.Dirs)...)
}

func stop(assembly bool) string {
	if assembly {
		return "-S"
	}
	return "-c"
}
