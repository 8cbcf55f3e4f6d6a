// Package lockstep rewrites CUDA and HIP device code so that all threads of a block reach every barrier and warp
// function together, as OpenCL requires. Both are called meetings here. Its output is CUDA or HIP again.
//
// It works in steps, each on the text of the one before. Expand expands the macros that contain a meeting. Join makes
// one meeting of those in two branches that wait for each other, and Reveal expands the macros that Synchronize must
// analyse. Synchronize adds barriers where code relies on a warp's lanes running in lockstep. Simplify moves meetings
// out of conditions and loop headers. Predicate turns the branches, loops and jumps that only some threads take around
// a meeting into flags. LayOut formats the result.
package lockstep
