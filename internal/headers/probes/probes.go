package probes

import _ "embed"

// Devices is a program that lists OpenCL's devices.
//
//go:embed source/devices.cpp
var Devices []byte

// Mark is a header that makes clang annotate the user's device definitions in its IR. It comes after the runtime's.
//
//go:embed source/mark.h
var Mark []byte
