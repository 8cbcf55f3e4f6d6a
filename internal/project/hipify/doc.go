// Package hipify does the work of `kernport hipify`, which takes the command lines of
// hipify-perl and hipify-clang. Each output stands alone, and edits made to an output
// since it was written are merged into the next one.
package hipify
