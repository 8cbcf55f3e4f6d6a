// Package arch knows the offload architectures: their names, their vendors, and those of this machine's GPUs.
package arch
