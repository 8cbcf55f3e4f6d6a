// Package stringify finds the arguments that a macro may turn into a string with #.
//
// A macro may come from a flag or a header that is not in sight, so the question is asked the
// other way round: a call is ordinary only if its name is known to be no such macro.
package stringify
