// Package save holds the rule for writing the user's files, which every command follows.
//
// A file is replaced only if kernport wrote it and it has not been edited since, if the user named it as the
// file to rewrite, or if the user named it as the output and it is plainly no source. A replaced file keeps its
// owner and mode, and what is made from a private file is as private. A crash leaves the old file or the new one.
package save
