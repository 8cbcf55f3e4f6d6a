// Package buildfile translates CMake and Make files between GPU toolchains by edits in
// place, and reports the files of other build systems that need the same work.
//
// The editors are not specific to a pair of dialects. What they read and write comes from a toolchain
// value, and from the toolchain's columns in tables/.
package buildfile
