// Package process runs compilers and package managers, with no shell, and leaves
// none of their children behind when it is cancelled.
package process
