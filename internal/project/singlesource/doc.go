// Package singlesource makes sources build with both nvcc and HIP, from the edits of their translation to HIP.
// It has no rules of its own, and only decides where each edit goes.
//
//   - A name that is renamed alike everywhere becomes a macro of a generated header (names.go).
//   - An include of the toolkit finds a generated header that forwards to HIP's (includes.go, headers.go).
//   - An edit that makes no difference to nvcc is made for both compilers (neutral.go).
//   - Every other edit goes in a branch that only HIP takes (branches.go, conditions.go).
//
// A PyTorch extension is rewritten by hipify first, so its sources need no map or forwarder (extension.go, local_names.go).
//
// Branches carry a checksum, so that a later run can remove and regenerate them (restore.go).
package singlesource
