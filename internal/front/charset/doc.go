// Package charset turns a file's bytes into the text that every stage reads, and that text back into bytes as the
// file had them. Only UTF-16 with a mark and the lone CR of classic Mac OS are converted: other encodings keep ASCII.
package charset
