// Package pass says what a rule is, runs rules over a file, and gives them their means to edit, include and report.
package pass
