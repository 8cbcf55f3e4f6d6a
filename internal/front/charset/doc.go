// Package charset turns a file's bytes into the text that every stage reads, and that text back into bytes as the
// file had them. Only UTF-16 and the lone CR of classic Mac OS are converted: other encodings keep ASCII as it is.
package charset
