// Package compare checks the tables of package names against both vendors' headers, which it reads with clang.
//
// It runs as tests, under the build tag toolchain:
//
//	go test -tags toolchain ./internal/names/compare -run Tables -update
//
// gives each name of the headers a row in tables/api, pairs names that differ only by the vendor's prefix, and
// rewrites tables/differences. Without -update, that test fails if a table would change. The other tests write a use
// of each function of the host and the device, each member and constant, and each name of CUB, and translate it. Each
// use must then have an error, or compile on the target.
package compare
