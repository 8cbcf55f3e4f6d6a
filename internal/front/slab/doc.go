// Package slab allocates values in chunks, since one allocation for each node of a tree costs more than parsing it.
package slab
