package lockstep

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/front/token"
)

// A role is what a library's function needs of the threads that call it.
type role int

const (
	// A barrier needs them all there.
	barrier role = iota + 1
	// An exchange also gives each its own result.
	exchange
	// A vote also needs to know which of them are active.
	vote
	// A transfer is an exchange that reads or writes memory for the active threads alone.
	transfer
)

type libraryRow struct {
	namespace string
	role      role
	names     string
}

// library lists every function and method of the support headers that holds a barrier. A row with
// a namespace counts only in a unit that names it.
var library = []libraryRow{
	{"", barrier, blockBarrier + " __syncwarp __builtin_amdgcn_s_barrier __builtin_amdgcn_wave_barrier kernport_race_barrier"},
	{"", exchange, `__shfl __shfl_up __shfl_down __shfl_xor __shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync
		__builtin_amdgcn_ds_bpermute __builtin_amdgcn_readlane __hip_ds_bpermute __hip_ds_bpermutef`},
	{"", vote, `__any __all __ballot __ballot64 __any_sync __all_sync __uni_sync __ballot_sync __activemask __match_any __match_all
		__match_any_sync __match_all_sync __reduce_add_sync __reduce_min_sync __reduce_max_sync __reduce_and_sync
		__reduce_or_sync __reduce_xor_sync __syncthreads_count __syncthreads_and __syncthreads_or
		__builtin_amdgcn_readfirstlane __builtin_amdgcn_ds_permute __builtin_amdgcn_read_exec
		__builtin_amdgcn_ballot_w32 __builtin_amdgcn_ballot_w64 __ockl_grid_sync`},
	{"", barrier, "order_warp_memory"},
	{"", exchange, "warp_matrix_product quad_pair_products movmatrix_transposed"},
	{"", transfer, "ldmatrix_rows stmatrix_rows"},
	// Inline PTX becomes these.
	{"kernport", barrier, "syncwarp"},
	{"kernport", exchange, "shfl"},
	{"kernport", vote, "activemask all_sync any_sync uni_sync ballot_sync"},
	{"kernport", barrier, "rejoin_lanes wait_for_copies"},
	{"kernport", vote, "test_phase await_phase test_token test_parity await_token await_parity"},
	{"cooperative_groups", barrier, "sync synchronize wait wait_prior"},
	{"cooperative_groups", exchange, "shfl shfl_up shfl_down shfl_xor"},
	{"cooperative_groups", vote, `any all ballot match_any match_all reduce inclusive_scan exclusive_scan coalesced_threads
		binary_partition labeled_partition`},
}

// rolesIn gives the roles of the names that a file can use.
func rolesIn(file *token.File) map[string]role {
	if !slices.ContainsFunc(library, func(row libraryRow) bool { return row.namespace != "" && file.Find(row.namespace) != 0 }) {
		return builtins
	}
	return rolesWith(func(namespace string) bool { return file.Find(namespace) != 0 })
}

func rolesWith(isNamed func(namespace string) bool) map[string]role {
	roles := map[string]role{}
	for _, row := range library {
		if row.namespace == "" || isNamed(row.namespace) {
			for name := range strings.FieldsSeq(row.names) {
				roles[name] = row.role
			}
		}
	}
	return roles
}

var builtins = rolesWith(func(string) bool { return false })

// Meets reports whether a built-in function needs all threads of a block to call it.
func Meets(name string) bool { return builtins[name] != 0 }
