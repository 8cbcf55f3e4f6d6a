// Package diag is what kernport has to say about a place in a source file.
package diag
