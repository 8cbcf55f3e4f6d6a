// Package inputs records what a build read, and tells whether building again would read the same.
//
// That is the files that the compilers and the linker name, their own programs, and the places
// where they looked for a file, since a new one there would be found first.
package inputs
