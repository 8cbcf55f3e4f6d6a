// Package cudahip holds the rules between CUDA and HIP, a file for each topic.
package cudahip
