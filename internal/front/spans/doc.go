// Package spans works with ranges of a source text.
package spans
