package nvcconly

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/rules/internal/pass"
)

// leakedMacros are those that HIP's headers leave defined under names that are neither reserved nor plainly HIP's.
// A test holds the list against the headers.
var leakedMacros = strings.Fields(`ADDRESS_SPACE_CONSTANT CUDA_NOEXCEPT DECLOP_MAKE_FOUR_COMPONENT DECLOP_MAKE_ONE_COMPONENT
	DECLOP_MAKE_THREE_COMPONENT DECLOP_MAKE_TWO_COMPONENT GENERIC_GRID_LAUNCH GETREG_IMMED HW_ID HW_ID_CU_ID_OFFSET HW_ID_CU_ID_SIZE
	HW_ID_SE_ID_OFFSET HW_ID_SE_ID_SIZE MASK1 MASK2 MAYBE_UNDEF TEXTURE_OBJECT_PARAMETERS_INIT TEXTURE_PARAMETERS_INIT
	USE_PEER_NON_UNIFIED launch_bounds_impl0 launch_bounds_impl1 select_impl_`)

// HeaderMacros frees the user's names from HIP's macros.
var HeaderMacros = rule{
	Name:    "header-macros",
	Doc:     "Undefines a macro of HIP's headers, such as MASK1, before you declare, define or test a name of your own that is spelled the same.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Words: leakedMacros},
	Finish: func(p *pass.Pass) {
		for _, name := range leakedMacros {
			first := -1
			p.EachUse(name, func(i int) {
				if first < 0 && p.MayEdit(p.Tokens.At(i).Start) {
					first = i
				}
			})
			if first < 0 || p.Spelling(first-1) == "undef" || isDefinedElsewhere(p, name) {
				continue
			}
			if p.DefinesAt(first) || p.Macros.Lookup(name) != nil || p.Info.Named(name) != nil || p.Info.Locals(name) != nil {
				insertDirective(p, outermostStart(p, p.Tokens.At(first).Start), "#undef "+name+" // HIP's headers define it")
			}
		}
	},
}

func isDefinedElsewhere(p *pass.Pass, name string) bool {
	return slices.ContainsFunc(p.Macros[1:], func(table *macro.Table) bool {
		return slices.ContainsFunc(table.All, func(def *macro.Definition) bool { return def.Name == name })
	})
}

// outermostStart returns the start of the declaration, directive or conditional at file scope that holds a place.
func outermostStart(p *pass.Pass, pos ast.Pos) ast.Pos {
	if d, ok := p.Tokens.DirectiveAt(pos); ok {
		pos = d.Start
	}
	for _, decl := range p.Tree.Decls {
		if decl.Range().Contains(pos) {
			pos = decl.Range().Start
		}
	}
	for _, c := range slices.Backward(p.Conditionals) {
		if extent := p.Extent(c); extent.Contains(pos) && p.IsConditional(p.Tokens, extent.Start+1) {
			pos = extent.Start
		}
	}
	return pos
}
