// Package amdgpu holds the rules towards HIP that are about AMD's GPUs and runtime rather than the language:
// what a GPU lacks, the limits of a launch, and code that builds but then behaves differently.
package amdgpu
