package sema

import (
	"slices"

	"github.com/kernport/kernport/grammar/ast"
)

// ShadowMarker is the two-way marker: the variable lives where its other specifiers
// put it, and the other side gets the shadow.
const ShadowMarker = "__shadow_variable__"

// DeviceShadowAttributes mark a variable that lives on the host.
var DeviceShadowAttributes = []string{"device_shadow", "__device_shadow__", "hip_pinned_shadow", "__hip_pinned_shadow__"}

// A Shadow is the stand-in that a global variable has on the side where it does not
// live. Device variables are marked implicitly.
type Shadow struct {
	Variable *Symbol
	// On is the side that has the shadow: OnHost or OnDevice.
	On ast.Execution
	// Size is in bytes, or 0 if it is not known before compiling.
	Size int64
	// External is set for an extern declaration, which is not registered with the runtime.
	External bool
	Constant bool
}

// Linkage returns the shadow's linkage: "internal" or "external".
func (s Shadow) Linkage(relocatable bool) string {
	if s.On == ast.OnDevice || s.External || relocatable && !HasKeyword(s.Variable.Specs, "static") {
		return "external"
	}
	return "internal"
}

// ShadowMarks returns the markers of a declaration, as written or through macros.
func (in *Info) ShadowMarks(specs []ast.Spec, d *ast.Declarator) (marks []string) {
	note := func(word string) {
		if word == ShadowMarker || slices.Contains(DeviceShadowAttributes, word) {
			marks = append(marks, word)
		}
	}
	all := specs
	if d != nil && len(d.Attrs) > 0 {
		all = slices.Concat(specs, d.Attrs)
	}
	for _, spec := range all {
		switch s := spec.(type) {
		case *ast.Keyword:
			note(s.Text)
		case *ast.Attribute:
			for _, arg := range s.Args {
				note(LastName(arg))
			}
		}
	}
	in.MacroWords(all, note)
	return marks
}

// MarksShadow reports whether a declaration has any marker.
func (in *Info) MarksShadow(specs []ast.Spec, d *ast.Declarator) bool {
	return in.ShadowMarks(specs, d) != nil
}

// IsDeviceShadow reports whether a variable lives on the host, and is marked to have a shadow on the device.
func (in *Info) IsDeviceShadow(s *Symbol) bool {
	return s.Kind == Variable && !s.Local && in.MarksShadow(s.Specs, s.Declarator) && in.Placed(s.Specs) == ast.SpaceNone
}

// ShadowOf returns a variable's shadow, if it has one. A managed variable is on both sides, and a shared one on neither.
func (in *Info) ShadowOf(s *Symbol) (Shadow, bool) {
	if s.Kind != Variable || s.Local || s.Declarator == nil || in.Dialect == ast.OpenCL {
		return Shadow{}, false
	}
	shadow := Shadow{Variable: s, On: ast.OnHost, External: HasKeyword(s.Specs, "extern") && s.Declarator.Init == nil}
	switch space := in.Placed(s.Specs); {
	case in.IsDeviceShadow(s):
		shadow.On = ast.OnDevice
	case space == ast.SpaceGlobal || space == ast.SpaceConstant:
		shadow.Constant = space == ast.SpaceConstant
	default:
		return Shadow{}, false
	}
	shadow.Size = in.SizeOf(s)
	return shadow, true
}
