// Package buildfile translates CMake and Make files between CUDA and HIP by edits in
// place, and warns at the lines of other build systems that need the same work.
package buildfile
