// Package glob matches paths against patterns as .gitignore writes them.
package glob
