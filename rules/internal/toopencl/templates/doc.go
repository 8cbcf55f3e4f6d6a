// Package templates rewrites a unit's device code so that no template is left: each instance becomes a copy under a name of its own.
//
// The text still has its host code, whose launches say which instances of the kernels there are. Expand first expands
// the macros that hide such uses. Instantiate then follows the uses from the kernels inwards, and puts each copy after
// all that it needs. It reads the branches of #if that the unit's flags take, and names the flags that its choices
// depend on.
//
// It is all or nothing: one use whose instance is not certain is an Obstacle, and the text stays as it is.
package templates
