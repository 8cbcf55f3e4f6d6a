// Package survey finds facts about a whole program, so that a file's translation does not depend on how the
// code is split among files. It is the only way in which a rule learns about the files that include its own,
// or that are linked with it.
//
// Each fact is computed on first use. A text search gives the include graph and picks the few
// units that are read again. What is kept of those is small, and points to no tokens.
package survey
