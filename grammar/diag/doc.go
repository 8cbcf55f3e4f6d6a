// Package diag defines diagnostics: errors and warnings about a place in a source file.
package diag
