package cccl

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/token"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/pass"
)

var (
	// backported holds the parts of later standards that libcu++ has in C++17, and cuda_std.h has too.
	backported = strings.Fields(`identity type_identity type_identity_t remove_cvref remove_cvref_t to_underlying unreachable
		is_constant_evaluated ssize span dynamic_extent numbers bit_cast byteswap popcount has_single_bit bit_width bit_floor bit_ceil
		countl_zero countl_one countr_zero countr_one rotl rotr
		cmp_equal cmp_not_equal cmp_less cmp_greater cmp_less_equal cmp_greater_equal in_range`)
	// hostOnly holds what std has in C++17, but not as constexpr, so that a kernel cannot call it.
	hostOnly = strings.Fields("swap exchange")
	// absent holds the parts of later standards that cuda_std.h lacks.
	absent = strings.Fields(`expected unexpected unexpect inplace_vector linalg submdspan extents dextents layout_left layout_right layout_stride
		ranges views midpoint lerp to_array as_bytes as_writable_bytes bind_front bind_back forward_like construct_at to_address
		assume_aligned endian source_location is_bounded_array is_unbounded_array is_scoped_enum common_reference common_reference_t`)
)

// Backports covers what cuda::std has beyond C++17.
var Backports = pass.Rule[*pass.Pass]{
	Name:    "libcu-backports",
	Doc:     "Takes from kernport/cuda_std.h the parts of cuda::std that std lacks in C++17, or has only for the host. Other such parts are errors.",
	Targets: pass.ToHIP,
	Cues:    &pass.Cues{Words: slices.Concat(backported, hostOnly, absent)},
	When:    func(p *pass.Pass) bool { return p.AnyFileMentions("cuda") && p.AnyFileMentions("std") },
	Finish: func(p *pass.Pass) {
		eachMember(p, among(p.Rule.Cues.Words), func(i int, whole ast.Span) {
			name, isQualified := p.Spelling(i), whole != p.Tokens.At(i).Span
			switch {
			case slices.Contains(absent, name):
				p.Fail(report.NoEquivalent, whole, "`cuda::std::%s` has no HIP equivalent in C++17", name)
			case slices.Contains(hostOnly, name) && (!p.MayRunOnDevice(whole.Start) || !isQualified || p.Kind(i+1) == token.Semicolon):
				// Lookup by arguments may find the user's own.
			default:
				replaceName(p, whole, "cuda_std::"+name, "cuda_std.h")
			}
		}, "cuda::std")
	},
}
