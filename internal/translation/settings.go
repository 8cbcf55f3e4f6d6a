package translation

import (
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/clext"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/internal/survey"
)

// Settings are the choices of one translation.
type Settings struct {
	From, To ast.Dialect
	// Oldest is the oldest release of the target that the output must build with.
	Oldest release.Version
	// Chosen is set if the user named that release.
	Chosen     bool
	NativeWarp bool
	// GPUs holds those of AMD's that the user has named. If it is nil, the output is for any.
	GPUs []GPU
	// CLStd is the version of OpenCL C that is written.
	CLStd dialect.CLStd
	// CLFeatures holds the optional features of OpenCL that the user has turned on or off.
	CLFeatures clext.Features
	// Names holds the user's own mappings.
	Names map[string]string
	// SupportPath leads from the output file to the support headers' folder. If it
	// is empty, they are inlined.
	SupportPath string
	// Renames is set if included files that are inputs get their target's extension.
	Renames bool
	// Kept holds the inputs that keep their names even so, and Finished the files that work for the
	// target already and are not translated. Both are by absolute path.
	Kept, Finished map[string]bool
	// Surveyed holds the facts about the other inputs. If it is nil, there are none.
	Surveyed *survey.Survey
	// InString is set for a kernel's text from the strings of a file. It gets no new includes.
	InString bool
	// IsSurveyed is set if the file is translated only to learn what its kernels need at run time.
	IsSurveyed bool
	// Loader reads the includes of a unit that goes to OpenCL.
	Loader *unit.Loader
	// Tables is nil if long tables of numbers are read in full.
	Tables *Tables
	// Program is set if host code goes to OpenCL too. Otherwise only the kernels are written.
	Program *Program
	// HostLayer is set if the OpenCL host layer launches the kernels of OpenCL C. Each then takes a kernport_launch.
	HostLayer bool
	// EveryPlace is set if a diagnostic's later places are listed too.
	EveryPlace bool
}

// Tables says in what detail a translation reads long tables of numbers, and what the rules have found that they need.
type Tables struct{ Read, Wanted token.Detail }

// Detail returns that in which a text is to be read for the rules.
func (s *Settings) Detail() token.Detail {
	if s.Tables == nil {
		return token.Detail{All: true}
	}
	return s.Tables.Read
}

// A Program says how a file's host code fits among the others that go to OpenCL.
type Program struct {
	// Stem is the name of the kernels' file without its extension. It is empty for a file that others include.
	Stem string
}

// Fired is told the name of a rule whenever that has an effect. Tests set it, before any translation.
var Fired func(rule string)
