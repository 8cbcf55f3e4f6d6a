// Package diff compares two versions of a file by lines and by words, pairs the lines
// for showing side by side, and writes unified diffs that git apply and patch -p1 accept.
package diff
