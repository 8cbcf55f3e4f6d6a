// Package survey finds what holds for a program, so that a file's translation does not depend on how the
// code is split among files. It is the one way in which a rule learns of the files that include its own,
// or that are linked with it.
//
// Nothing is found before it is asked for. A search of bytes gives the graph of includes and picks the few
// units that are read again. What is kept of those is small, and points to no tokens.
package survey
