// Package diff writes the difference between two versions of a file as a unified
// diff, which git apply and patch -p1 accept.
package diff
