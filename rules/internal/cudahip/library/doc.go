// Package library adapts the uses of a toolkit's functions and structs whose counterparts are declared differently.
// Most of its facts are the tables that package compare writes from the vendors' headers.
package library

import "github.com/kernport/kernport/rules/internal/pass"

type (
	rule  = pass.Rule[*pass.Pass]
	hooks = []pass.Hook[*pass.Pass]
)
