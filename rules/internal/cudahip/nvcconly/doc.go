// Package nvcconly holds the rules that rewrite C++ which nvcc accepts and clang rejects, or reads differently.
package nvcconly
