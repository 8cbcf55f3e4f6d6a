// Package language recognises files that are not in a C-family language, by their names or else by their content.
package language
