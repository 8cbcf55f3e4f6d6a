// Package macro reads #define directives and expands macros for analysis.
//
// Output is never made of expansions. Each token of one records where it was written, so that a rule can put its edit
// in the argument or in the body.
package macro
