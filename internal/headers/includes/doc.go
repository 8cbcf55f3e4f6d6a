// Package includes follows the #include lines of the shipped headers, which are all spelled alike:
// at the start of a line, and with a relative path in quotes if they name another shipped header.
package includes
