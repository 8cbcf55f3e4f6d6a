package fromopencl

import (
	"maps"
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/macro"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/rules/internal/meaning"
	"github.com/kernport/kernport/rules/internal/pass"
)

var fromCLBuildTypes = rule{
	Name: "from-opencl-build-types",
	Doc: "Stops a build whose -D flags make a vector of a type that was translated as a scalar, or of one that was not known. " +
		"Its comparisons, literals and size would be those of C++.",
	Targets: pass.BothWays,
	Sources: pass.OpenCL,
	When:    func(c *state) bool { return !c.HostLayer },
	Start: func(c *state) {
		// Each name has whether it is computed with. A type that is only copied may be a struct.
		isComputed := map[string]bool{}
		note := func(specs []ast.Spec) {
			isTagged := slices.ContainsFunc(specs, func(spec ast.Spec) bool { _, ok := spec.(*ast.Record); return ok })
			if id, ok := sema.TypeName(specs).(*ast.Ident); ok && !isTagged && c.MayEdit(id.Start) && c.isTypeOfBuild(id) {
				isComputed[id.Name] = isComputed[id.Name] || c.Macros.Lookup(id.Name) != nil
			}
		}
		var operands []ast.Expr
		pass.EachNode(c.Pass, func(node ast.Node) {
			switch n := node.(type) {
			case *ast.Declaration:
				note(n.Specs)
			case *ast.Function:
				note(n.Specs)
			case *ast.Param:
				note(n.Specs)
			case *ast.Type:
				note(n.Specs)
			case *ast.Cast:
				operands = append(operands, n)
			case *ast.Unary:
				if n.Op == "!" {
					operands = append(operands, n.X)
				}
			case *ast.Conditional:
				operands = append(operands, n.Cond)
			case *ast.Binary:
				if n.Op != "=" && n.Op != "," {
					operands = append(operands, n.X, n.Y)
				}
			}
		})
		if len(isComputed) == 0 {
			return
		}
		for _, x := range operands {
			name := c.facts.TypeOf(x).Name()
			if _, isOfBuild := isComputed[name]; isOfBuild {
				isComputed[name] = true
			}
		}
		var text string
		for _, name := range slices.Sorted(maps.Keys(isComputed)) {
			test := "!__is_class(" + name + ")"
			if !isComputed[name] {
				// Only a vector of three lanes has another size.
				test += " || sizeof(" + name + ") % 3 != 0"
			}
			text += "#ifdef " + name + "\nstatic_assert(" + test + `, "translate this file again with the -D` + name + " of this build\");\n#endif\n"
		}
		plan := &meaning.IncludePlan{Pass: c.Pass}
		plan.FindTop()
		c.Insert(plan.Top, text)
	},
}

// isTypeOfBuild reports whether a type's name is left to the compiler's -D flags: nothing defines it, or it has a scalar as a default.
func (c *state) isTypeOfBuild(id *ast.Ident) bool {
	t, defs := c.Info.AsType(id), c.Macros.Lookup(id.Name)
	if defs == nil {
		return t.IsUnseen() && c.Info.Lookup(id.Name, id.Start) == nil && !meaning.IsKnownToOpenCL(c.Pass, id.Name) && !c.changesInTarget(id.Name)
	}
	isGiven := slices.ContainsFunc(c.predefined(), func(def *macro.Definition) bool { return def.Name == id.Name })
	return !isGiven && t.IsArithmetic() && !t.MayBeVector() && slices.ContainsFunc(defs, sema.IsDefaultMacro)
}
