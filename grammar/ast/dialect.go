package ast

import "fmt"

// A Dialect is a GPU language. The zero Dialect is unknown.
type Dialect uint8

// The dialects.
const (
	CUDA Dialect = iota + 1
	HIP
	OpenCL
)

// String returns the dialect's name as its vendor writes it.
func (d Dialect) String() string {
	return nameOf(int(d), "unknown", "CUDA", "HIP", "OpenCL")
}

// A Space is an address space, whatever a dialect calls it.
type Space uint8

// The address spaces.
const (
	SpaceNone     Space = iota
	SpaceGlobal         // device memory
	SpaceConstant       // read-only device memory
	SpaceShared         // memory of a block
	SpacePrivate        // memory of a thread
	SpaceGeneric        // any of them
	SpaceManaged        // memory that host and device share
	SpaceNumbered       // a target's own, given by SpaceSpec.Number
)

// String returns the space's name, which is no dialect's keyword.
func (s Space) String() string {
	return nameOf(int(s), "none", "global", "constant", "shared", "private", "generic", "managed", "numbered")
}

// A Scope is the set of threads that a fence or atomic orders, narrowest first.
type Scope uint8

// The memory scopes.
const (
	ScopeNone Scope = iota
	ScopeThread
	ScopeWarp
	ScopeBlock
	ScopeDevice
	ScopeSystem
)

// String returns the scope's name, which is no dialect's keyword.
func (s Scope) String() string {
	return nameOf(int(s), "none", "thread", "warp", "block", "device", "system")
}

// An Order is what an atomic or fence promises about the accesses around it.
type Order uint8

// The orders. Acquire and Release are flags, and consume counts as Acquire.
const (
	Relaxed Order = iota
	Acquire
	Release
	AcqRel
	SeqCst = 4 | AcqRel
)

var orderNames = map[Order]string{Relaxed: "relaxed", Acquire: "acquire", Release: "release", AcqRel: "acq_rel", SeqCst: "seq_cst"}

// String returns what follows memory_order_ in the order's name.
func (o Order) String() string { return orderNames[o] }

// OnFailure returns the part of an order that a comparison keeps if it stores nothing.
func (o Order) OnFailure() Order {
	if o == SeqCst {
		return o
	}
	return o & Acquire
}

// An Execution says where a function runs. It is a set of flags.
type Execution uint8

// The execution spaces.
const (
	OnHost Execution = 1 << iota
	OnDevice
	Kernel
)

func nameOf(value int, names ...string) string {
	if value < len(names) {
		return names[value]
	}
	return fmt.Sprintf("invalid(%d)", value)
}
