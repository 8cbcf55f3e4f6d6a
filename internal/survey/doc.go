// Package survey finds what holds for a program before any rule runs.
package survey
