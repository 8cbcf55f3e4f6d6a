package survey

import (
	"sync"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/front/unit"
	"github.com/kernport/kernport/internal/report"
)

// An Input is a file that is translated, with the loader that has its flags.
type Input struct {
	Path   string
	Loader *unit.Loader
}

// A Survey holds the facts about some files that go to one target. It is safe for concurrent use.
type Survey struct {
	target ast.Dialect
	inputs []Input

	graph      func() *graph
	widths     func() map[*node]Warp
	prevailing func() ast.Dialect
	included   func() inclusions
	definers   func() map[string]Input
	externals  func() map[string]bool
	// These are for kernels that are compiled at run time.
	hasProgramMaker func() bool
	loadings        func() map[string]Loading
	runTimeOnce     sync.Once
	runTimeSupport  []string
	// standIns remembers findStandIns for each header.
	standIns sync.Map
	// named remembers the NamedTypes of each unit.
	named sync.Map
	// uses remembers the vendorUses of each file.
	uses sync.Map
}

// New returns the survey of some inputs. With none, each unit is surveyed alone, with its includes.
func New(inputs []Input, target ast.Dialect) *Survey {
	s := &Survey{target: target, inputs: inputs}
	s.graph = sync.OnceValue(func() *graph { return newGraph(inputs, target) })
	s.widths = sync.OnceValue(func() map[*node]Warp { return spreadWidths(s.graph().units) })
	s.prevailing = sync.OnceValue(s.findPrevailingDialect)
	s.included = sync.OnceValue(s.findInclusions)
	s.definers = sync.OnceValue(s.findDefiners)
	s.externals = sync.OnceValue(s.findExternals)
	s.hasProgramMaker = sync.OnceValue(s.findProgramMaker)
	s.loadings = sync.OnceValue(s.findLoadings)
	return s
}

// A View is a survey as one file sees it. It is for one goroutine, and lasts as long as the file's tokens.
type View struct {
	*Survey
	file *unit.Unit
	// units holds those whose builds read the file, once they are asked for. A file that no input includes is its own.
	units []*node
	alone bool
}

// From returns the view from a file.
func (s *Survey) From(file *unit.Unit) *View { return &View{Survey: s, file: file} }

func (v *View) readers() []*node {
	if v.units != nil {
		return v.units
	}
	if len(v.inputs) > 1 {
		v.units = v.graph().files[v.file.Absolute].readers()
	}
	if v.alone = v.units == nil; v.alone {
		v.units = []*node{loneNode(v.file, v.target)}
	}
	return v.units
}

// peek looks into an input for the others' sake. What goes wrong is reported when it is translated itself.
func (in Input) peek(look func(source string)) {
	if saved, err := in.Loader.ReadFile(in.Path); err == nil {
		_ = report.Guard(in.Path, func() { look(string(charset.Text(saved))) })
	}
}

// load lends an input to a function, with its includes.
func (in Input) load(look func(*unit.Unit)) {
	in.peek(func(source string) {
		u := in.Loader.Borrow(in.Path, source, token.Detail{})
		defer u.Release()
		look(u)
	})
}
