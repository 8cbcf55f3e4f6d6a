package dialect

import "strings"

// Results that depend on a built-in function's arguments.
const (
	LikeArguments = "(arguments)"
	LikePointee   = "(pointee)"
)

var results = func() map[string]string {
	table := map[string]string{}
	for result, functions := range map[string]string{
		LikeArguments: "min max abs",
		LikePointee:   "__ldg __ldcg __ldca __ldcs atomicAdd atomicSub atomicExch atomicMin atomicMax atomicCAS",
		"float": "fabsf fminf fmaxf sqrtf rsqrtf expf logf powf sinf cosf floorf ceilf roundf fmaf " +
			"__expf __logf __powf __sinf __cosf __fdividef",
		"__half":        "__float2half __float2half_rn __int2half_rn __low2half __high2half",
		"int":           "__popc __popcll __clz __ffs __ffsll __mul24 atoi rand",
		"unsigned":      "__umul24 __ballot_sync get_work_dim",
		"unsigned long": "strlen get_global_id get_local_id get_group_id get_local_size get_global_size get_num_groups",
	} {
		for name := range strings.FieldsSeq(functions) {
			table[name] = result
		}
	}
	return table
}()

// ResultOf returns the type that an everyday built-in function gives, or "".
func ResultOf(function string) string { return results[function] }
