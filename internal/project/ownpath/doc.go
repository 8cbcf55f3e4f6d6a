// Package ownpath finds the parts of a tree that build for HIP already, which a migration leaves alone.
//
// A part is a folder with a build file, without the parts below it. It has its own path if a build for HIP reaches it
// and its units work there: through the project's own macros, a step that runs hipify, or HIP versions of the same
// files.
package ownpath
