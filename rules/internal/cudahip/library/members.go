package library

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/sema"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

// The device's properties have a table and a rule of their own, which know older releases too.
var properties = []string{"cudaDeviceProp", "hipDeviceProp_t", "hipDeviceProp_tR0600"}

// launch_config.h gives older releases these structs, whose val then has only the members of those releases' union.
var launchAttributes = []string{"cudaLaunchAttribute", "cudaLaunchAttribute_st"}

const launchAttributeValue = "cudaLaunchAttributeValue"

var namesChangedStruct = pass.AnyFileNames(func(name string, to ast.Dialect) bool {
	return names.ChangedMembers(to).Get(name) != nil && !slices.Contains(properties, name) || slices.Contains(launchAttributes, name)
})

// Members acts on the table of structs.
var Members = rule{
	Name:    "struct-members",
	Doc:     "Gives the members of the toolkit's structs their names in the target. One that the target lacks is an error.",
	Targets: pass.BothWays,
	Cues: &pass.Cues{Match: func(p *pass.Pass) func(string) bool {
		if !namesChangedStruct(p) {
			return nil
		}
		var changed []string
		for owner, members := range names.ChangedMembers(p.To).All() {
			isInUse := p.AnyFileMentions(owner) || owner == launchAttributeValue && slices.ContainsFunc(launchAttributes, p.AnyFileMentions)
			if isInUse && !slices.Contains(properties, owner) {
				changed = append(changed, members...)
			}
		}
		if changed == nil {
			return nil
		}
		return func(name string) bool { return slices.Contains(changed, name) }
	}},
	Nodes: hooks{
		pass.On(func(p *pass.Pass, member *ast.Member) {
			if isOverlapFlag(p, member) {
				p.Replace(member, "kernport::programmatic_serialization_allowed(", member.X, ")")
				p.Need("launch_config.h", member)
				return
			}
			path := ownerPath(p, member)
			s := names.StructOf(path, p.To)
			if owner, isValue := strings.CutSuffix(path, ".val"); isValue && slices.Contains(launchAttributes, owner) {
				s = names.StructOf(launchAttributeValue, p.To)
			}
			if s == nil {
				return
			}
			name := sema.LastName(member.Name)
			switch i := slices.IndexFunc(s.Members, func(m names.Member) bool { return m.Name == name }); {
			case i < 0:
			case s.Members[i].Counterpart == "":
				p.Fail(report.NoEquivalent, member.Name, "`%s.%s` has no %s equivalent", path, name, p.To)
			default:
				p.Rename(member.Name, s.Members[i].Counterpart)
				p.NeedRelease(s.Members[i].Counterpart, s.Members[i].Since, member.Name)
			}
		}),
	},
}

// isOverlapFlag recognises the value of a launch's attribute for programmatic dependent launch.
func isOverlapFlag(p *pass.Pass, member *ast.Member) bool {
	const name = "programmaticStreamSerializationAllowed"
	value, ok := member.X.(*ast.Member)
	return ok && p.To == ast.HIP && value.X != nil && sema.LastName(member.Name) == name && sema.LastName(value.Name) == "val" && !p.Info.Declares(name)
}

// ownerPath names the toolkit's struct that a member is of, as the table does, or returns "".
func ownerPath(p *pass.Pass, member *ast.Member) string {
	if member.X == nil {
		return ""
	}
	if owner := p.Info.Owner(member); owner.Kind == sema.Opaque && !owner.Is(properties...) {
		return owner.Name()
	}
	if outer, ok := sema.Bare(member.X).(*ast.Member); ok {
		if path := ownerPath(p, outer); path != "" {
			return path + "." + sema.LastName(outer.Name)
		}
	}
	return ""
}
