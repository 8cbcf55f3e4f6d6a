package sema_test

import (
	"fmt"
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/unit"
)

func TestAtomic(t *testing.T) {
	const kernel = "\n__device__ void f(int *p, double *d, int n) { %s; }"
	for _, c := range []struct {
		dialect          ast.Dialect
		head, code, want string
	}{
		{ast.CUDA, "", "atomicInc_block(p, 9)", "wrapping-increment relaxed block"},
		{ast.CUDA, "#define ADD atomicAdd_system", "ADD(p, 1)", "add relaxed system"},
		{ast.CUDA, "", "atomicAdd(p)", ""},
		{ast.CUDA, "", "atomic_add(p, 1)", ""},
		{ast.CUDA, "double atomicAdd(double *, double);", "atomicAdd(d, 1)", ""},
		{ast.CUDA, "double atomicAdd(double *, double);", "atomicAdd(p, 1)", "add relaxed device"},
		{ast.CUDA, "cuda::std::atomic<int> a;", "a.load()", "load seq_cst system"},
		{ast.CUDA, "cuda::atomic<int, cuda::thread_scope_block> *a;", "cuda::std::atomic_store(a, 1)", "store seq_cst block"},
		{ast.CUDA, "using namespace cuda; atomic<int, thread_scope_device> *a;", "a->fetch_or(1, memory_order::consume)", "or acquire device"},
		{ast.CUDA, "std::atomic<int> a;", "a.load()", ""},
		{ast.CUDA, "", "auto r = cuda::atomic_ref<int, cuda::thread_scope_thread>(*p); r.exchange(1)", "exchange seq_cst thread"},
		{ast.CUDA, "", "__nv_atomic_load(p, &n, __NV_ATOMIC_ACQUIRE, __NV_THREAD_SCOPE_CLUSTER)", "load acquire device"},
		{ast.CUDA, "const int s = (__HIP_MEMORY_SCOPE_WAVEFRONT);", "__hip_atomic_load(p, 0, s)", "load relaxed warp"},
		{ast.CUDA, "", "__hip_atomic_load(p, n, n)", "load seq_cst? system?"},
		{ast.CUDA, "#ifndef S\n#define S 3\n#endif", "__hip_atomic_load(p, 0, S)", "load relaxed system?"},
		{ast.CUDA, "#if A\n#define S 3\n#else\n#define S 4\n#endif", "__hip_atomic_load(p, 0, S)", "load relaxed system?"},
		{ast.CUDA, "#define S T\n#define T S", "__hip_atomic_load(p, 0, S)", "load relaxed system?"},
		{ast.CUDA, "", `__builtin_amdgcn_fence(__ATOMIC_RELEASE, "agent-one-as")`, "fence release device"},
		{ast.OpenCL, "", "atom_inc(p)", "increment relaxed device"},
		{ast.OpenCL, "", "read_mem_fence(CLK_LOCAL_MEM_FENCE)", "fence acquire block"},
		{ast.OpenCL, "", "mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)", "fence acq_rel device"},
		{ast.OpenCL, "", "atomic_flag_clear_explicit(p, memory_order_release)", "clear release device"},
	} {
		var loader unit.Loader
		u := loader.Load("input", c.head+fmt.Sprintf(kernel, c.code))
		u.Parse(c.dialect)
		got, doubt := "", map[bool]string{false: "?"}
		ast.Walk(u.Tree, func(node ast.Node) bool {
			if call, ok := node.(*ast.Call); ok {
				if a, ok := u.Info.Atomic(call); ok {
					got = fmt.Sprintf("%v %v%s %v%s", a.Operation, a.Order, doubt[a.OrderKnown], a.Scope, doubt[a.ScopeKnown])
				}
			}
			return true
		})
		if got != c.want {
			t.Errorf("%s %s: got %q, want %q", c.head, c.code, got, c.want)
		}
	}
}
