package rules

import (
	"slices"

	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/headers/support"
)

// HostRule names the edits of OpenCL host code.
const HostRule = "opencl-host"

// Package openclhost does its work, since that spans files.
var fromCLHost = rule{
	Name: HostRule,
	Doc: "Points an OpenCL host program's includes at a layer over the CUDA or HIP runtime, and compiles ahead of time " +
		"the kernels in its files and strings.",
}

// OpenCLMacro returns the value that OpenCL C gives a macro on the targets, or "".
func OpenCLMacro(name string, std dialect.CLStd) string {
	if slices.Contains(clVersionMacros, name) {
		return clVersions[std]
	} else if value := clFeatures[name]; value != "0" {
		return value
	}
	return ""
}

// SupportText returns the source of a support header.
func SupportText(header string) string { return support.Text(header) }
