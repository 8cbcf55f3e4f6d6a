// Package release names releases of CUDA and HIP, so that they can be compared.
package release
