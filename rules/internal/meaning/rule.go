package meaning

import "github.com/kernport/kernport/rules/internal/pass"

// Shared rules need no state beyond the pass.
type (
	rule  = pass.Rule[*pass.Pass]
	hooks = []pass.Hook[*pass.Pass]
)
