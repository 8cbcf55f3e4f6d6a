// Package emitted reads from a compiler's output what a unit puts on the device, so that
// macros, #if and template instantiation count as the compiler sees them.
package emitted
