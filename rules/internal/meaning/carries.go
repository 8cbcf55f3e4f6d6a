package meaning

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/lazy"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// carryVariable holds PTX's carry flag in a function whose asm statements pass it on.
const carryVariable = "kernport_cc"

// CarryChains serves the usual way to write long arithmetic, with a macro for each instruction.
var CarryChains = rule{
	Name: "carry-chains",
	Doc: "Declares a variable for PTX's carry flag in each function where one asm statement leaves it to the next. " +
		"A carry that comes from another function is an error.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Words: AsmKeywords},
	When:    func(p *pass.Pass) bool { return p.AnyFile(hasCarryChains) },
	Finish: func(p *pass.Pass) {
		r := carryReader{Pass: p, chains: map[*token.File]bool{}, ofName: map[string][]carryStep{}}
		for _, file := range p.Files() {
			r.chains[file] = chainsCarries(file)
		}
		pass.EachNode(p, func(f *ast.Function) {
			if f.Body != nil {
				r.declareIn(f)
			}
		})
	},
}

// A carryStep is an instruction that reads or sets the flag. The zero step leaves the flag unknown.
type carryStep struct {
	// family is "add" for a carry, and "sub" for a borrow.
	family      string
	reads, sets bool
}

var carryInstruction = lazy.Regexp(`(?:\b|\\[nt])(add|sub|mad)(c?)((?:\.\w+)+)`)

func carrySteps(literal string) (steps []carryStep) {
	for _, m := range carryInstruction().FindAllStringSubmatch(literal, -1) {
		if step := (carryStep{strings.Replace(m[1], "mad", "add", 1), m[2] != "", strings.Contains(m[3], ".cc")}); step.reads || step.sets {
			steps = append(steps, step)
		}
	}
	return steps
}

var hasCarryChains = token.Remembered(chainsCarries)

// chainsCarries reports whether an asm statement of a file reads the flag before it sets it. Then all of the file's use the variable.
func chainsCarries(file *token.File) bool {
	if !strings.Contains(file.Source, "addc.") && !strings.Contains(file.Source, "subc.") && !strings.Contains(file.Source, "madc.") {
		return false
	}
	isFirst := false
	for _, t := range file.Tokens {
		if t.Kind != token.String {
			isFirst = isFirst || slices.Contains(AsmKeywords, file.Words[t.Word])
		} else if steps := carrySteps(file.Text(t.Span)); steps != nil {
			if isFirst && steps[0].reads {
				return true
			}
			isFirst = false
		}
	}
	return false
}

type carryReader struct {
	*pass.Pass
	chains map[*token.File]bool
	// ofName holds the steps of each macro, and the zero step for each function that has any.
	ofName map[string][]carryStep
}

func (r *carryReader) stepsOf(file *token.File, t token.Token) []carryStep {
	const mostSteps = 1 << 14
	if t.Kind == token.String && r.chains[file] {
		return carrySteps(file.Text(t.Span))
	} else if t.Kind == token.String {
		return make([]carryStep, len(carrySteps(file.Text(t.Span))))
	}
	name := file.Words[t.Word]
	steps, known := r.ofName[name]
	if known || name == "" {
		return steps
	}
	r.ofName[name] = nil // a macro may name itself
	for _, def := range r.Macros.Lookup(name) {
		for _, inner := range def.Body {
			steps = append(steps, r.stepsOf(def.File, inner)...)
		}
		if steps != nil {
			break
		}
	}
	if len(steps) > mostSteps {
		steps = append(steps[:mostSteps], carryStep{})
	}
	r.ofName[name] = steps
	return steps
}

func (r *carryReader) declareIn(f *ast.Function) {
	var last carryStep
	touches, uses := false, false
	for _, t := range r.Tokens.Within(f.Body.Span) {
		if t.InDirective && !r.InDirective(f.Body.Start) {
			continue
		}
		for _, step := range r.stepsOf(r.Tokens, t) {
			if step.reads && step.family != last.family {
				r.Fail(report.InlinePTX, t, "the carry that this PTX reads does not come from a matching .cc instruction before it in this function")
				r.Advise(t, "put the whole chain in one function, with macros in place of a function for each instruction")
			}
			if touches, uses = true, uses || step.family != ""; step.sets || !step.reads {
				last = step
			}
		}
	}
	if name := sema.LastName(f.Declarator.Name); touches && r.Macros.Lookup(name) == nil {
		r.ofName[name] = []carryStep{{}}
	}
	if !uses {
		return
	}
	first, gap := r.Tokens.At(r.Tokens.Index(f.Body.Start)+1), " "
	if first.StartsLine && !r.InDirective(f.Body.Start) {
		gap = "\n" + r.IndentAt(first.Start)
	}
	r.Insert(f.Body.Start+1, gap+"bool "+carryVariable+" = false;")
}
