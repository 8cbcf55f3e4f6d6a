// Package edit splices edits into source text. Bytes outside the edits stay as they are.
//
// An edit replaces a span with pieces: new text, or a span of the source with the
// edits inside it applied. So edits nest, and text can be moved or repeated.
package edit
