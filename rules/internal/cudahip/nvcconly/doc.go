// Package nvcconly holds the rules that mend C++ which nvcc takes and clang rejects, or reads differently.
package nvcconly
