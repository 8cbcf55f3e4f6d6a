package translate

import (
	"errors"
	"fmt"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/clext"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/openclhost"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/internal/translation"
)

// Options are the choices of a translation. Only To must be set.
type Options struct {
	// From overrides the dialect that each file's content and extension show.
	From ast.Dialect
	To   ast.Dialect
	// HIPVersion and CUDAVersion name the oldest release that the output must
	// build with, as in "6.2". The defaults are HIP 5.2 and CUDA 11.0.
	HIPVersion, CUDAVersion string
	// OffloadArch names the GPUs that the output is for, as in "gfx942" or "gfx90a,gfx1100". Towards HIP,
	// what one of them lacks is mended or is an error. If it is empty, the output is for any GPU.
	OffloadArch []string
	// CLStd is the version of OpenCL C to write: "CL1.2", "CL2.0" or, by default, "CL3.0".
	CLStd string
	// CLExt holds lists of OpenCL's optional features, as clang's -cl-ext takes them:
	// "+__opencl_c_subgroups,-cl_khr_fp64". The output does not check for a feature that
	// is turned on here or in Defines, and code that needs one that is off is an error.
	CLExt []string
	// Pretty formats the output as `kernport fmt` would, with the style of the input's folder.
	Pretty bool
	// EveryPlace reports a thing at each of its places, and not only at the first. A file's later ones have Repeat set.
	EveryPlace bool
	// NativeWarp lets warp functions span AMD's whole wavefronts, and not 32 lanes.
	NativeWarp bool
	// IncludeDirs and Defines are a compiler's -I and -D. They help to read the
	// source; every #if branch is translated whatever they say.
	IncludeDirs, Defines []string
	// Names maps names to their spellings in the target, in place of kernport's own choice.
	Names map[string]string
	// Programs names the texts of kernels that an OpenCL host program makes in ways that cannot be followed.
	Programs []Program
}

// A Program is one text that the calls of clCreateProgramWithSource in the file Host may be given: its Pieces, joined.
type Program = openclhost.Program

// A Piece is the File at a path, or else Text. A file of string literals stands for what they spell.
type Piece = openclhost.Piece

func (o Options) settings() (translation.Settings, error) {
	settings := translation.Settings{From: o.From, To: o.To, NativeWarp: o.NativeWarp, Names: o.Names, EveryPlace: o.EveryPlace}
	if o.To == 0 || o.To > ast.OpenCL || o.From > ast.OpenCL {
		return settings, errors.New("a dialect must be CUDA, HIP or OpenCL")
	}
	if o.CLStd != "" {
		var known bool
		if settings.CLStd, known = dialect.ParseCLStd(o.CLStd); !known {
			return settings, fmt.Errorf("the OpenCL C version must be CL1.2, CL2.0 or CL3.0, not %q", o.CLStd)
		}
	}
	for _, define := range o.Defines {
		if define == "" || define[0] == '=' || strings.ContainsAny(define, "\r\n") {
			return settings, fmt.Errorf("%q is not a macro such as NAME or NAME=VALUE", define)
		}
	}
	arches, err := translation.SplitArches(o.OffloadArch, o.To)
	if err != nil {
		return settings, err
	}
	settings.GPUs = translation.GPUs(arches)
	if settings.CLFeatures, err = clext.Parse(o.Defines, o.CLExt); err != nil {
		return settings, err
	}
	for _, choice := range []struct {
		dialect ast.Dialect
		text    string
		oldest  release.Version
	}{{ast.HIP, o.HIPVersion, release.OldestHIP}, {ast.CUDA, o.CUDAVersion, release.OldestCUDA}} {
		version := choice.oldest
		if choice.text != "" {
			if version, err = release.Parse(choice.text); err != nil {
				return settings, fmt.Errorf("%s version: %w", choice.dialect, err)
			}
		}
		if version < choice.oldest {
			return settings, fmt.Errorf("%s %s is too old: the output needs %s or later", choice.dialect, version, choice.oldest)
		}
		if choice.dialect == o.To {
			settings.Oldest, settings.Chosen = version, choice.text != ""
		}
	}
	return settings, nil
}
