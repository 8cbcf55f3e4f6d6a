// Package instances reads from a host object which kernels it can launch, with their template
// arguments and parameter types, and writes the OpenCL kernels that call them.
package instances
