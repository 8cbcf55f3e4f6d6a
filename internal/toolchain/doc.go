//go:build toolchain

// Package toolchain runs the vendors' compilers, and a browser, for tests. It builds only under the tag
// toolchain, so a test that `go test ./...` runs cannot come to need them.
//
// Each comes from its variable ($NVCC, $HIPCC, $CXX, $CLANG, $CHROMIUM), then from the
// checkout's .tools folder, then from PATH. A missing one fails the test.
// ROCm's headers and those of NVIDIA's libraries come only from .tools.
package toolchain
