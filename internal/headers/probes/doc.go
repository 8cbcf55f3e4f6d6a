// Package probes holds the C++ with which package compile asks a driver or a compiler for facts.
// None of it goes into users' output.
package probes
