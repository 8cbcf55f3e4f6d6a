// Package clext reads which of OpenCL's optional features and extensions the user
// has turned on or off, with -cl-ext or with -D.
package clext
