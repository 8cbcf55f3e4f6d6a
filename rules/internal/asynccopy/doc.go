// Package asynccopy holds the rules for CUDA's asynchronous copies, and for the barriers and pipelines that wait for them.
//
// Support headers implement these, and a copy is complete at once. What needs care is the waiting: NVIDIA's threads
// are scheduled one by one, while a wavefront's lanes run in lockstep, as all of a block's threads do over OpenCL. So
// where only some threads wait, the branch that arrives must run first, and branches that wait for each other are an error.
package asynccopy
