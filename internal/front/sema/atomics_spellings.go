package sema

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
)

// An Operation is what a fence or atomic does.
type Operation uint8

// The operations. Those that change a value give the old one.
const (
	OpFence Operation = iota
	OpLoad
	OpStore
	OpInit // a store that need not be atomic
	OpExchange
	OpCompareSwap     // gives the old value
	OpCompareExchange // gives success, and writes the old value to the expected one
	OpCompareExchangeWeak
	OpAdd
	OpSub
	OpAnd
	OpOr
	OpXor
	OpMin
	OpMax
	OpIncrement
	OpDecrement
	OpWrappingIncrement // goes to 0 after a limit
	OpWrappingDecrement // goes to a limit after 0
	OpTestAndSet
	OpClear
)

var operationNames = strings.Fields("fence load store init exchange compare-swap compare-exchange compare-exchange-weak " +
	"add sub and or xor min max increment decrement wrapping-increment wrapping-decrement test-and-set clear")

// String returns the operation's name, which is no dialect's.
func (o Operation) String() string { return operationNames[o] }

// Stem returns what follows atomic_ in the names of C11 and its descendants, or "".
func (o Operation) Stem() string { return stems[o].name }

// A Family is a set of spellings with one source.
type Family uint8

// The families.
const (
	Runtime      Family = iota + 1 // atomicAdd and __threadfence, in CUDA and HIP
	Libcu                          // cuda::atomic
	NVBuiltin                      // __nv_atomic_fetch_add
	HIPBuiltin                     // __hip_atomic_fetch_add and __builtin_amdgcn_fence
	ClangBuiltin                   // __atomic_fetch_add and __scoped_atomic_fetch_add, in device code
	OpenCL1                        // atomic_add and mem_fence
	OpenCL2                        // atomic_fetch_add and atomic_work_item_fence
)

// A spelling is a function. Its operands are a letter each, and those after a ? may be left out:
// pointer, expected, value (V by address), result, weak, order, failure order, scope, memory flags.
type spelling struct {
	family    Family
	operation Operation
	operands  string
	// These hold where no operand gives them.
	order ast.Order
	scope ast.Scope
}

// stems gives C11's names, with the operands between the pointer and the order.
var stems = map[Operation]struct{ name, operands string }{
	OpLoad: {"load", ""}, OpStore: {"store", "v"}, OpExchange: {"exchange", "v"},
	OpCompareExchange: {"compare_exchange_strong", "ev"}, OpCompareExchangeWeak: {"compare_exchange_weak", "ev"},
	OpAdd: {"fetch_add", "v"}, OpSub: {"fetch_sub", "v"}, OpAnd: {"fetch_and", "v"}, OpOr: {"fetch_or", "v"},
	OpXor: {"fetch_xor", "v"}, OpMin: {"fetch_min", "v"}, OpMax: {"fetch_max", "v"},
	OpTestAndSet: {"flag_test_and_set", ""}, OpClear: {"flag_clear", ""},
}

// plainNames gives the functions with no order: CUDA's, and what follows atomic_ in OpenCL 1.2.
var plainNames = map[Operation]struct{ runtime, openCL, operands string }{
	OpExchange: {"atomicExch", "xchg", "pv"}, OpCompareSwap: {"atomicCAS", "cmpxchg", "pev"},
	OpAdd: {"atomicAdd", "add", "pv"}, OpSub: {"atomicSub", "sub", "pv"},
	OpAnd: {"atomicAnd", "and", "pv"}, OpOr: {"atomicOr", "or", "pv"}, OpXor: {"atomicXor", "xor", "pv"},
	OpMin: {"atomicMin", "min", "pv"}, OpMax: {"atomicMax", "max", "pv"},
	OpIncrement: {"", "inc", "p"}, OpDecrement: {"", "dec", "p"},
	OpWrappingIncrement: {"atomicInc", "", "pv"}, OpWrappingDecrement: {"atomicDec", "", "pv"},
}

// RuntimeName returns the function of CUDA and HIP at device scope, or "".
func (o Operation) RuntimeName() string { return plainNames[o].runtime }

// OpenCL1Stem returns what follows atomic_ or atom_ in OpenCL 1.2, or "".
func (o Operation) OpenCL1Stem() string { return plainNames[o].openCL }

// OpenCLAtomicTypes gives the value in each of OpenCL's atomic types.
var OpenCLAtomicTypes = map[string]string{
	"atomic_int": "int", "atomic_uint": "unsigned", "atomic_long": "long", "atomic_ulong": "unsigned long",
	"atomic_float": "float", "atomic_double": "double", "atomic_flag": "int",
	"atomic_intptr_t": "long", "atomic_uintptr_t": "unsigned long", "atomic_size_t": "unsigned long", "atomic_ptrdiff_t": "long",
}

const (
	libcuPrefix  = "cuda::"
	memberPrefix = "."
)

var spellings = func() map[string]spelling {
	all := map[string]spelling{
		"atomicAddNoRet":  {Runtime, OpAdd, "pv", ast.Relaxed, ast.ScopeDevice},
		"unsafeAtomicAdd": {Runtime, OpAdd, "pv", ast.Relaxed, ast.ScopeDevice},
		"unsafeAtomicMin": {Runtime, OpMin, "pv", ast.Relaxed, ast.ScopeDevice},
		"unsafeAtomicMax": {Runtime, OpMax, "pv", ast.Relaxed, ast.ScopeDevice},
		"safeAtomicAdd":   {Runtime, OpAdd, "pv", ast.Relaxed, ast.ScopeDevice},
		"safeAtomicMin":   {Runtime, OpMin, "pv", ast.Relaxed, ast.ScopeDevice},
		"safeAtomicMax":   {Runtime, OpMax, "pv", ast.Relaxed, ast.ScopeDevice},

		"cuda::atomic_thread_fence": {Libcu, OpFence, "o?s", ast.SeqCst, ast.ScopeSystem},
		"cuda::atomic_init":         {Libcu, OpInit, "pv", ast.Relaxed, ast.ScopeSystem},

		"__nv_atomic_thread_fence":       {NVBuiltin, OpFence, "o?s", ast.SeqCst, ast.ScopeSystem},
		"__nv_atomic_load_n":             {NVBuiltin, OpLoad, "po?s", ast.SeqCst, ast.ScopeSystem},
		"__nv_atomic_load":               {NVBuiltin, OpLoad, "pro?s", ast.SeqCst, ast.ScopeSystem},
		"__nv_atomic_store_n":            {NVBuiltin, OpStore, "pvo?s", ast.SeqCst, ast.ScopeSystem},
		"__nv_atomic_store":              {NVBuiltin, OpStore, "pVo?s", ast.SeqCst, ast.ScopeSystem},
		"__nv_atomic_exchange_n":         {NVBuiltin, OpExchange, "pvo?s", ast.SeqCst, ast.ScopeSystem},
		"__nv_atomic_exchange":           {NVBuiltin, OpExchange, "pVro?s", ast.SeqCst, ast.ScopeSystem},
		"__nv_atomic_compare_exchange_n": {NVBuiltin, OpCompareExchange, "pevwof?s", ast.SeqCst, ast.ScopeSystem},
		"__nv_atomic_compare_exchange":   {NVBuiltin, OpCompareExchange, "peVwof?s", ast.SeqCst, ast.ScopeSystem},

		// The arguments after the scope name address spaces, and without them it orders all.
		"__builtin_amdgcn_fence": {HIPBuiltin, OpFence, "os?__", ast.SeqCst, ast.ScopeSystem},

		"mem_fence":              {OpenCL1, OpFence, "m", ast.AcqRel, ast.ScopeBlock},
		"read_mem_fence":         {OpenCL1, OpFence, "m", ast.Acquire, ast.ScopeBlock},
		"write_mem_fence":        {OpenCL1, OpFence, "m", ast.Release, ast.ScopeBlock},
		"atomic_work_item_fence": {OpenCL2, OpFence, "mos", ast.SeqCst, ast.ScopeSystem},
		"atomic_init":            {OpenCL2, OpInit, "pv", ast.Relaxed, ast.ScopeThread},
	}
	for scope := ast.ScopeBlock; scope <= ast.ScopeSystem; scope++ {
		all[dialect.SpellFence(scope)] = spelling{Runtime, OpFence, "", ast.SeqCst, scope}
	}
	addPlain(all)
	addOrdered(all)
	addClang(all)
	return all
}()

func addPlain(all map[string]spelling) {
	suffixes := map[string]ast.Scope{"_block": ast.ScopeBlock, "": ast.ScopeDevice, "_system": ast.ScopeSystem}
	for op, names := range plainNames {
		for suffix, scope := range suffixes {
			if names.runtime != "" {
				all[names.runtime+suffix] = spelling{Runtime, op, names.operands, ast.Relaxed, scope}
			}
		}
		if names.openCL != "" {
			s := spelling{OpenCL1, op, names.operands, ast.Relaxed, ast.ScopeDevice}
			all["atomic_"+names.openCL], all["atom_"+names.openCL] = s, s
		}
	}
}

func addOrdered(all map[string]spelling) {
	for op, stem := range stems {
		operands, orders := "p"+stem.operands, "o"
		if stem.operands == "ev" {
			orders = "of"
		}
		name := "atomic_" + stem.name
		all[name] = spelling{OpenCL2, op, operands, ast.SeqCst, ast.ScopeDevice}
		all[name+"_explicit"] = spelling{OpenCL2, op, operands + orders + "?s", ast.SeqCst, ast.ScopeDevice}
		all[libcuPrefix+name] = spelling{Libcu, op, operands, ast.SeqCst, ast.ScopeSystem}
		all[libcuPrefix+name+"_explicit"] = spelling{Libcu, op, operands + orders, ast.SeqCst, ast.ScopeSystem}
		member, isFlag := strings.CutPrefix(stem.name, "flag_")
		all[memberPrefix+member] = spelling{Libcu, op, stem.operands + "?" + orders, ast.SeqCst, ast.ScopeSystem}
		if !isFlag {
			all["__hip_"+name] = spelling{HIPBuiltin, op, operands + orders + "s", ast.SeqCst, ast.ScopeSystem}
		}
		if short, fetches := strings.CutPrefix(stem.name, "fetch_"); fetches {
			s := spelling{NVBuiltin, op, "pvo?s", ast.SeqCst, ast.ScopeSystem}
			all["__nv_"+name], all["__nv_atomic_"+short] = s, s
		}
	}
}

// addClang derives GCC's built-ins, and clang's forms of them with a scope, from nvcc's.
func addClang(all map[string]spelling) {
	for _, stem := range strings.Fields("thread_fence load load_n store store_n exchange exchange_n compare_exchange " +
		"compare_exchange_n fetch_add fetch_sub fetch_and fetch_or fetch_xor fetch_min fetch_max") {
		s := all["__nv_atomic_"+stem]
		s.family, s.operands = ClangBuiltin, strings.TrimSuffix(s.operands, "?s")
		all["__atomic_"+stem] = s
		s.operands += "s"
		all["__scoped_atomic_"+stem] = s
	}
}
