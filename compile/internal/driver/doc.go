// Package driver spells one compilation for each compiler: the bundled clang, nvcc and hipcc.
// It runs nothing.
package driver
