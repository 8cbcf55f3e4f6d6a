//go:build toolchain

package translate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/toolchain"
)

// An ordering is a statement on the pointer p, with what it promises.
type ordering struct {
	code  string
	order ast.Order
	scope ast.Scope
}

// crossed fills in a statement's ORDER and SCOPE in every way. Each list of scopes runs from thread to system.
func crossed(code, orderPrefix string, scopes ...string) (all []ordering) {
	for _, order := range []ast.Order{ast.Relaxed, ast.Acquire, ast.Release, ast.AcqRel, ast.SeqCst} {
		name := orderPrefix + order.String()
		if strings.HasPrefix(orderPrefix, "__") {
			name = strings.ToUpper(name)
		}
		for i, scope := range scopes {
			if scope != "-" && (order != ast.Relaxed || !strings.Contains(code, "fence")) {
				all = append(all, ordering{strings.NewReplacer("ORDER", name, "SCOPE", scope).Replace(code), order, ast.ScopeThread + ast.Scope(i)})
			}
		}
	}
	return all
}

func orderings(d ast.Dialect) []ordering {
	shared := []ordering{
		{"__threadfence_block()", ast.SeqCst, ast.ScopeBlock},
		{"__threadfence()", ast.SeqCst, ast.ScopeDevice},
		{"__threadfence_system()", ast.SeqCst, ast.ScopeSystem},
		{"atomicAdd(p, 2)", ast.Relaxed, ast.ScopeDevice},
		{"atomicAdd_system(p, 2)", ast.Relaxed, ast.ScopeSystem},
	}
	switch d {
	case ast.CUDA:
		libcu := strings.Fields("cuda::thread_scope_thread - cuda::thread_scope_block cuda::thread_scope_device cuda::thread_scope_system")
		nv := strings.Fields("__NV_THREAD_SCOPE_THREAD - __NV_THREAD_SCOPE_BLOCK __NV_THREAD_SCOPE_DEVICE __NV_THREAD_SCOPE_SYSTEM")
		return slices.Concat(shared, []ordering{
			{"atomicAdd_block(p, 2)", ast.Relaxed, ast.ScopeBlock},
			{"cuda::std::atomic_ref<int>(*p) += 2", ast.SeqCst, ast.ScopeSystem},
			{"constexpr auto far = cuda::thread_scope_device; cuda::atomic_ref<int, far>(*p).fetch_add(2)", ast.SeqCst, ast.ScopeDevice},
		},
			crossed("cuda::atomic_ref<int, SCOPE>(*p).fetch_add(2, ORDER)", "cuda::memory_order_", libcu...),
			crossed("cuda::atomic_thread_fence(ORDER, SCOPE)", "cuda::memory_order_", libcu...),
			crossed("__nv_atomic_fetch_add(p, 2, ORDER, SCOPE)", "__NV_ATOMIC_", nv...))
	case ast.HIP:
		hip := strings.Fields("__HIP_MEMORY_SCOPE_SINGLETHREAD __HIP_MEMORY_SCOPE_WAVEFRONT __HIP_MEMORY_SCOPE_WORKGROUP " +
			"__HIP_MEMORY_SCOPE_AGENT __HIP_MEMORY_SCOPE_SYSTEM")
		return slices.Concat(shared, []ordering{
			{"__hip_atomic_fetch_add(p, 2, 2, 4)", ast.Acquire, ast.ScopeDevice},
			{"int scope = 5; __hip_atomic_fetch_add(p, 2, __ATOMIC_RELAXED, scope)", ast.Relaxed, ast.ScopeSystem},
			{"__scoped_atomic_fetch_add(p, 2, __ATOMIC_RELEASE, __MEMORY_SCOPE_DEVICE)", ast.Release, ast.ScopeDevice},
		},
			crossed("__hip_atomic_fetch_add(p, 2, ORDER, SCOPE)", "__ATOMIC_", hip...),
			crossed("__builtin_amdgcn_fence(ORDER, SCOPE)", "__ATOMIC_", `"singlethread"`, `"wavefront"`, `"workgroup"`, `"agent"`, `""`))
	}
	cl := strings.Fields("memory_scope_work_item memory_scope_sub_group memory_scope_work_group memory_scope_device memory_scope_all_devices")
	return slices.Concat([]ordering{
		{"atomic_add(p, 2)", ast.Relaxed, ast.ScopeDevice},
		{"mem_fence(CLK_LOCAL_MEM_FENCE)", ast.AcqRel, ast.ScopeBlock},
		{"mem_fence(CLK_GLOBAL_MEM_FENCE)", ast.AcqRel, ast.ScopeDevice},
		{"atomic_fetch_add((__global atomic_int *)p, 2)", ast.SeqCst, ast.ScopeDevice},
	},
		crossed("atomic_fetch_add_explicit((__global atomic_int *)p, 2, ORDER, SCOPE)", "memory_order_", cl...),
		crossed("memory_scope s = SCOPE; atomic_fetch_add_explicit((__global atomic_int *)p, 2, ORDER, s)", "memory_order_", cl...),
		crossed("atomic_work_item_fence(CLK_GLOBAL_MEM_FENCE, ORDER, SCOPE)", "memory_order_", cl...))
}

var scopeSources = map[ast.Dialect]struct{ name, head, kernel string }{
	ast.CUDA:   {"input.cu", "#include <cuda/atomic>\n", "__global__ void case%d_(int *p) { %s; }\n"},
	ast.HIP:    {"input.hip", "#include <hip/hip_runtime.h>\n", "__global__ void case%d_(int *p) { %s; }\n"},
	ast.OpenCL: {"input.cl", "", "__kernel void case%d_(__global int *p) { %s; }\n"},
}

// A step is one fence or atomic instruction.
type step struct {
	fence bool
	order ast.Order
	scope ast.Scope
}

// A backend compiles to text, and reads a line of it.
type backend struct {
	compiler toolchain.Compiler
	flags    string
	read     func(line string) (step, bool)
}

var backends = map[string]backend{
	"cuda":         {toolchain.NVCC, "-ptx", readPTX},
	"hip":          {toolchain.HIPCC, "--cuda-device-only -O2 -emit-llvm -S", readAMDGPU},
	"opencl CL2.0": {toolchain.Clang, "--target=spir64 -cl-std=CL2.0 -O2 -emit-llvm -S", readSPIR},
	"opencl CL3.0": {toolchain.Clang, "--target=spir64 -cl-std=CL3.0 -O2 -emit-llvm -S", readSPIR},
}

var (
	ptxInstruction = regexp.MustCompile(`\b(membar|fence|atom|red)(\.[\w.]+)`)
	llvmOperation  = regexp.MustCompile(`\b(fence|atomicrmw)\b.*? (?:syncscope\("(\w*?)-?(?:one-as)?"\) )?(monotonic|acquire|release|acq_rel|seq_cst)`)
	spirCall       = regexp.MustCompile(`call .*(atomic_work_item_fence|atomic_fetch_add_explicit).*i32 (?:noundef )?(\d), i32 (?:noundef )?(\d)\)`)
	caseStart      = regexp.MustCompile(`(?m)^(?:define|\.visible \.entry) .*?case(\d+)_`)

	compilerOrders = map[string]ast.Order{
		"acquire": ast.Acquire, "release": ast.Release, "acq_rel": ast.AcqRel, "seq_cst": ast.SeqCst, "sc": ast.SeqCst,
		"2": ast.Acquire, "3": ast.Release, "4": ast.AcqRel, "5": ast.SeqCst,
	}
	compilerScopes = map[string]ast.Scope{
		"cta": ast.ScopeBlock, "gl": ast.ScopeDevice, "gpu": ast.ScopeDevice, "sys": ast.ScopeSystem,
		"singlethread": ast.ScopeThread, "wavefront": ast.ScopeWarp, "workgroup": ast.ScopeBlock, "agent": ast.ScopeDevice, "": ast.ScopeSystem,
		"0": ast.ScopeThread, "4": ast.ScopeWarp, "1": ast.ScopeBlock, "2": ast.ScopeDevice, "3": ast.ScopeSystem,
	}
)

func readPTX(line string) (step, bool) {
	m := ptxInstruction.FindStringSubmatch(line)
	if m == nil {
		return step{}, false
	}
	s := step{fence: m[1] == "membar" || m[1] == "fence", scope: ast.ScopeDevice}
	if m[1] == "membar" {
		s.order = ast.SeqCst
	}
	for modifier := range strings.SplitSeq(m[2][1:], ".") {
		if s.order |= compilerOrders[modifier]; compilerScopes[modifier] != ast.ScopeNone {
			s.scope = compilerScopes[modifier]
		}
	}
	return s, true
}

func readAMDGPU(line string) (step, bool) {
	m := llvmOperation.FindStringSubmatch(line)
	if m == nil {
		return step{}, false
	}
	return step{m[1] == "fence", compilerOrders[m[3]], compilerScopes[m[2]]}, true
}

func readSPIR(line string) (step, bool) {
	m := spirCall.FindStringSubmatch(line)
	if m == nil {
		return step{}, false
	}
	return step{strings.HasSuffix(m[1], "fence"), compilerOrders[m[2]], compilerScopes[m[3]]}, true
}

// promise sums up a kernel: a fence before its atomic releases, one after it acquires, and the narrowest scope holds.
func (b backend) promise(text string) (order ast.Order, scope ast.Scope) {
	var steps []step
	for line := range strings.Lines(text) {
		if s, ok := b.read(line); ok {
			steps = append(steps, s)
		}
	}
	atomic := slices.IndexFunc(steps, func(s step) bool { return !s.fence })
	for i, s := range steps {
		if i < atomic {
			s.order &^= ast.Acquire
		} else if atomic >= 0 && i > atomic {
			s.order &^= ast.Release
		}
		if order |= s.order; i == 0 || s.scope < scope {
			scope = s.scope
		}
	}
	return order, scope
}

// TestScopesReadBack checks, in the compilers' own output, that no direction weakens an order or
// narrows a scope, and that none goes to the system's scope without need.
func TestScopesReadBack(t *testing.T) {
	for from, source := range scopeSources {
		for target, b := range backends {
			if strings.HasPrefix(target, strings.ToLower(from.String())) {
				continue
			}
			t.Run(from.String()+" to "+target, func(t *testing.T) {
				t.Parallel()
				cases, text := orderings(from), source.head
				for i, c := range cases {
					text += fmt.Sprintf(source.kernel, i, c.code)
				}
				input := &tree{dir: t.TempDir(), files: []string{source.name}}
				input.write(t, source.name, []byte(text))
				kernels := b.compile(t, input.translate(t, strings.Fields(target), false, &txtar.Archive{}))
				for i, c := range cases {
					order, scope := b.promise(kernels[fmt.Sprint(i)])
					if order&c.order != c.order || scope < c.scope || scope > max(c.scope, ast.ScopeDevice) || c.order == ast.Relaxed && order != c.order {
						t.Errorf("%s is %v at %v scope, want %v at %v", c.code, order, scope, c.order, c.scope)
					}
				}
			})
		}
	}
}

// compile returns each kernel's code, by its number.
func (b backend) compile(t *testing.T, output *tree) map[string]string {
	// Towards OpenCL, the kernels follow the host code.
	units := output.units()
	b.compiler.Run(t, output.dir, append(strings.Fields(b.flags), units[len(units)-1], "-o", "code")...)
	code, err := os.ReadFile(filepath.Join(output.dir, "code"))
	if err != nil {
		t.Fatal(err)
	}
	kernels := map[string]string{}
	for _, m := range caseStart.FindAllSubmatchIndex(code, -1) {
		kernels[string(code[m[2]:m[3]])], _, _ = strings.Cut(string(code[m[1]:]), "\n}\n")
	}
	return kernels
}

// TestMissingFeatureStopsTheBuild compiles for a GPU, where clang assumes no optional feature.
func TestMissingFeatureStopsTheBuild(t *testing.T) {
	t.Parallel()
	input := &tree{dir: t.TempDir(), files: []string{"input.cu"}}
	input.write(t, "input.cu", []byte("__global__ void publish() { __threadfence_system(); }\n"))
	output := input.translate(t, []string{"opencl"}, false, &txtar.Archive{})
	args := strings.Fields("--target=nvptx64 -cl-std=CL3.0 -fsyntax-only input.cl -D__opencl_c_atomic_order_seq_cst")
	const feature = "__opencl_c_atomic_scope_all_devices"
	said, err := toolchain.Clang.Try(t, output.dir, args...)
	if first, _, _ := strings.Cut(said, "\n"); err == nil || !strings.Contains(first, feature) {
		t.Errorf("the first error does not name %s:\n%s", feature, said)
	}
	toolchain.Clang.Run(t, output.dir, append(args, "-D"+feature)...)
}
