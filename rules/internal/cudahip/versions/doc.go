// Package versions tells which tests of an architecture or a release need a look, now that they see a claimed number.
package versions
