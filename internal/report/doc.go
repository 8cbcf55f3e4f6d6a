// Package report collects a file's diagnostics, and is the catalogue of their kinds.
package report
