// Package cccl holds the rules for CUB, Thrust and cuda::std, where ROCm's libraries or std
// need more than another namespace.
package cccl
