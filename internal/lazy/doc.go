// Package lazy compiles regular expressions when they are first used. Compiled at the start,
// those of all commands took longer than translating a small file.
package lazy
