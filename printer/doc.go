// Package printer turns the trees of package ast into text.
//
// Config.Fprint prints any tree, parsed or built by hand, in CUDA, HIP or OpenCL C.
// Config.Fragments prints one on a single line, to go among source that stays as it is.
// Format formats a source file.
//
// Printing has two passes. The first walks the tree and writes a draft: the text on
// one line, with marks where it may or must break. It follows the source as it goes,
// so that each comment and directive lands between the same two tokens. The second
// chooses the breaks.
package printer
