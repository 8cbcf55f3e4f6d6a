// Package toolchain runs the vendors' compilers for tests.
//
// A compiler comes from its variable ($NVCC, $HIPCC, $CXX, $CLANG), then from the
// checkout's .tools folder, then from PATH. A missing one fails the test.
package toolchain
