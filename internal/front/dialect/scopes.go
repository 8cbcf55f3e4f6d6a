package dialect

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
)

// A CLStd is a version of OpenCL C. The zero CLStd is 3.0.
type CLStd uint8

// The versions. They are not in order, so compare them with == alone.
const (
	CL30 CLStd = iota
	CL12
	CL20
)

var clStdNames = [...]string{CL30: "CL3.0", CL12: "CL1.2", CL20: "CL2.0"}

// ParseCLStd reads a version as -cl-std takes it, such as CL1.2.
func ParseCLStd(name string) (CLStd, bool) {
	for std, known := range clStdNames {
		if strings.EqualFold(name, known) {
			return CLStd(std), true
		}
	}
	return CL30, false
}

// String returns the version as -cl-std takes it.
func (s CLStd) String() string { return clStdNames[s] }

// scopes gives each scope's names. An empty one means that the next wider scope serves.
var scopes = [...]struct{ libcu, hip, openCL, fence string }{
	ast.ScopeThread: {"cuda::thread_scope_thread", "__HIP_MEMORY_SCOPE_SINGLETHREAD", "memory_scope_work_item", ""},
	ast.ScopeWarp:   {"", "__HIP_MEMORY_SCOPE_WAVEFRONT", "memory_scope_sub_group", ""},
	ast.ScopeBlock:  {"cuda::thread_scope_block", "__HIP_MEMORY_SCOPE_WORKGROUP", "memory_scope_work_group", "__threadfence_block"},
	ast.ScopeDevice: {"cuda::thread_scope_device", "__HIP_MEMORY_SCOPE_AGENT", "memory_scope_device", "__threadfence"},
	ast.ScopeSystem: {"cuda::thread_scope_system", "__HIP_MEMORY_SCOPE_SYSTEM", "memory_scope_all_devices", "__threadfence_system"},
}

// allSVMDevices is the system scope of OpenCL C 2.0.
const allSVMDevices = "memory_scope_all_svm_devices"

// Scope returns the scope that a name of any dialect stands for, or ScopeNone.
// libcu++'s names are given with their cuda::.
func Scope(word string) ast.Scope {
	const shortest = len("memory_scope_device")
	if len(word) < shortest {
		return ast.ScopeNone
	}
	if word == allSVMDevices {
		return ast.ScopeSystem
	}
	for scope, s := range scopes {
		if word == s.libcu || word == s.hip || word == s.openCL {
			return ast.Scope(scope)
		}
	}
	return ast.ScopeNone
}

// Widen returns the narrowest scope that holds the given one, and that a dialect can name.
func Widen(scope ast.Scope, d ast.Dialect) ast.Scope {
	// memory_scope_work_item is for image fences only.
	if d == ast.CUDA && scope == ast.ScopeWarp || d == ast.OpenCL && scope == ast.ScopeThread {
		return ast.ScopeBlock
	}
	return scope
}

// SpellScope returns the name of a scope, widened if the dialect lacks it.
// It is "" for ScopeNone, and for OpenCL C 1.2, which has no scopes.
func SpellScope(scope ast.Scope, d ast.Dialect, std CLStd) string {
	if int(scope) >= len(scopes) {
		return ""
	}
	switch s := scopes[Widen(scope, d)]; {
	case d == ast.CUDA:
		return s.libcu
	case d == ast.HIP:
		return s.hip
	case std == CL12:
		return ""
	case std == CL20 && scope == ast.ScopeSystem:
		return allSVMDevices
	default:
		return s.openCL
	}
}

// SpellFence returns the function of CUDA and HIP that fences a scope or the next
// wider one. It is "" for ScopeNone.
func SpellFence(scope ast.Scope) string {
	if scope == ast.ScopeNone || int(scope) >= len(scopes) {
		return ""
	}
	return scopes[max(scope, ast.ScopeBlock)].fence
}

// FenceScope returns the scope of a fence of CUDA and HIP such as __threadfence, or ScopeNone.
func FenceScope(function string) ast.Scope {
	for scope, s := range scopes {
		if function == s.fence {
			return ast.Scope(scope)
		}
	}
	return ast.ScopeNone
}

// SpellOrder returns the name of an order. It is "" for OpenCL C 1.2, which has none.
func SpellOrder(order ast.Order, d ast.Dialect, std CLStd) string {
	switch name := order.String(); {
	case name == "" || d == ast.OpenCL && std == CL12:
		return ""
	case d == ast.CUDA:
		return "cuda::memory_order_" + name
	case d == ast.HIP:
		return "__ATOMIC_" + strings.ToUpper(name)
	default:
		return "memory_order_" + name
	}
}

// SpellScoped returns atomicAdd or one of its like at a scope, or the next wider one. HIP has no block forms.
func SpellScoped(function string, scope ast.Scope, d ast.Dialect) string {
	switch {
	case scope == ast.ScopeSystem:
		return function + "_system"
	case scope < ast.ScopeDevice && d == ast.CUDA:
		return function + "_block"
	}
	return function
}

var quantities = []spelling[ast.Quantity]{
	{ast.ThreadIndex, "threadIdx", "get_local_id"},
	{ast.BlockIndex, "blockIdx", "get_group_id"},
	{ast.BlockSize, "blockDim", "get_local_size"},
	{ast.GridSize, "gridDim", "get_num_groups"},
	{ast.GlobalIndex, "", "get_global_id"},
	{ast.GlobalSize, "", "get_global_size"},
}

// Quantity returns what a variable of CUDA and HIP, such as threadIdx, holds.
func Quantity(variable string) (ast.Quantity, bool) {
	for _, s := range quantities {
		if variable != "" && variable == s.cuda {
			return s.meaning, true
		}
	}
	return 0, false
}

// SpellQuantity returns the variable of CUDA and HIP, or the function of OpenCL, that gives a quantity.
// It is "" for those that CUDA and HIP compute from others.
func SpellQuantity(q ast.Quantity, d ast.Dialect) string { return spell(quantities, q, d) }
