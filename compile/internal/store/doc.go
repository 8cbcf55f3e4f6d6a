// Package store keeps folders that kernport writes for compilers to read, named by their content.
// The same input so has the same path in every run, which compiler caches need.
package store
