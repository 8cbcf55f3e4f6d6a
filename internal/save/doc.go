// Package save holds the rule for writing the user's files, which every command follows.
//
// A file is replaced only if kernport wrote it and it has not been edited since, if the user named it as the
// file to rewrite, or if the user named it as the output and it does not look like a source. A replaced file keeps its
// owner and mode, and outputs are as private as their sources. A crash leaves the old file or the new one.
package save
