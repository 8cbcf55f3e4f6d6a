// Package store keeps folders that kernport writes for compilers to read, named by their content.
// So the same input has the same path in every run, which compiler caches need.
package store
