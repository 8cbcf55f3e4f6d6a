package ast

// A ScopeName is a memory scope as a value: cuda::thread_scope_block,
// __HIP_MEMORY_SCOPE_WORKGROUP or memory_scope_work_group. Text is its spelling in
// the source, if any.
type ScopeName struct {
	Span
	Scope Scope
	Text  string
}

// An OrderName is a memory order as a value: cuda::memory_order_release, __ATOMIC_RELEASE or
// memory_order_release. It is for trees built by hand: the parser leaves it a name.
type OrderName struct {
	Span
	Order Order
}

// A ScopedFunction is atomicAdd or one of its like at a scope, such as atomicAdd_system. Name has
// no suffix. OpenCL has none of them. It is for trees built by hand: the parser leaves it an Ident.
type ScopedFunction struct {
	Span
	Name  string
	Scope Scope
}

// A Quantity is something that a thread can ask about its launch.
type Quantity uint8

// The quantities, each along one axis.
const (
	ThreadIndex Quantity = iota // of the thread in its block
	BlockIndex                  // of the block in the grid
	BlockSize                   // in threads
	GridSize                    // in blocks
	GlobalIndex                 // of the thread in the grid
	GlobalSize                  // of the grid, in threads
)

// A Coordinate is threadIdx.x, get_local_id(0) and their like. Axis is 0, 1 or 2.
// It is for trees built by hand: the parser leaves these a Member or a Call.
type Coordinate struct {
	Span
	Quantity Quantity
	Axis     int
}

// A Barrier waits for the threads of a block, and orders their shared and global
// memory. It is a statement, or an expression of type void. It is for trees built
// by hand: the parser leaves it a Call.
type Barrier struct{ Span }

// A Fence orders a thread's shared and global memory for the threads of a Scope. It is a statement,
// or an expression of type void. It is for trees built by hand: the parser leaves it a Call.
type Fence struct {
	Span
	Scope Scope
	// Order and ScopeArg are the arguments in a dialect whose fences take them.
	// If nil, they are sequential consistency and the name of Scope.
	Order, ScopeArg Expr
}

func (*ScopeName) expr()      {}
func (*Coordinate) expr()     {}
func (*OrderName) expr()      {}
func (*ScopedFunction) expr() {}
func (*Barrier) expr()        {}
func (*Fence) expr()          {}
func (*Barrier) stmt()        {}
func (*Fence) stmt()          {}
