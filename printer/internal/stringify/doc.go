// Package stringify finds the arguments that a macro may turn into a string with #.
//
// A macro may come from a flag or a header that was not found, so every call counts as such a macro unless its name is
// known not to be one.
package stringify
