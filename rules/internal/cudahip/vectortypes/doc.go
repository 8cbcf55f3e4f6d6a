// Package vectortypes has the rules for where CUDA's and HIP's vector types differ in alignment, or in the type of a lane.
package vectortypes
