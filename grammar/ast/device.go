package ast

// A ScopeName is a memory scope as a value: cuda::thread_scope_block,
// __HIP_MEMORY_SCOPE_WORKGROUP or memory_scope_work_group. Text is its spelling in
// the source, if any.
type ScopeName struct {
	Span
	Scope Scope
	Text  string
}

// A Quantity is something that a thread can ask about its launch.
type Quantity uint8

// The quantities, each along one axis.
const (
	ThreadIndex Quantity = iota // of the thread in its block
	BlockIndex                  // of the block in the grid
	BlockSize                   // in threads
	GridSize                    // in blocks
)

// A Coordinate is threadIdx.x, get_local_id(0) and their like. Axis is 0, 1 or 2.
// It is for trees built by hand: the parser leaves these a Member or a Call.
type Coordinate struct {
	Span
	Quantity Quantity
	Axis     int
}

// A Barrier waits for the threads of a block, and orders their shared and global
// memory. It is for trees built by hand: the parser leaves it a Call.
type Barrier struct{ Span }

// A Fence orders a thread's shared and global memory, sequentially consistently,
// for the threads of a Scope. It is for trees built by hand: the parser leaves it a Call.
type Fence struct {
	Span
	Scope Scope
}

func (*ScopeName) expr()  {}
func (*Coordinate) expr() {}
func (*Barrier) stmt()    {}
func (*Fence) stmt()      {}
