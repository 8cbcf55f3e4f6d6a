// Package toolkitoverclang holds the headers with which clang builds CUDA and HIP when no SDK is installed.
//
// They present CUDA 12.5, the newest release that clang 19 knows, and HIP 5.2, the release that
// translations target by default. The files at the top of the include folder and under hip/ have
// the vendors' names. Those under prelude/ do the work, once for both vendors where they agree.
// Mathematical functions come from clang's own headers, over libdevice or AMD's device libraries.
package toolkitoverclang
