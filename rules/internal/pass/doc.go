// Package pass defines Rule, runs rules over a file, and has the methods with which they edit, add includes and report.
package pass
