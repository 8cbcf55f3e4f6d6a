// Package language tells files that are plainly not of the C family, by their names or else by their content.
package language
