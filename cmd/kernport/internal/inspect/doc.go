// Package inspect lists what a file has for the device: kernels, variables with their
// spaces and shadows, and fences and atomics with their scopes.
package inspect
