// Package names holds the names and headers of CUDA and HIP, and maps each to its counterpart.
//
// The facts are the tab-separated files under tables/, where "-" is an empty cell and "#" starts
// a comment line. The files of tables/api, and tables/fields.tsv, have these columns:
//
//	cuda, hip     the two names; a name that the other side lacks has a row to itself
//	library       the library that declares it
//	kind          function, type, constant or other
//	since-hip     the first HIP release with the HIP name, if later than the oldest supported
//	since-cuda    the same for the CUDA name
//	removed-cuda  the first CUDA release without the CUDA name
//	caveat        a key of tables/caveats.tsv, if the pair builds but does not mean the same
//
// Rows that share a HIP name are adjacent, with the preferred CUDA name first. A "<" before the CUDA name
// marks a row that serves only from HIP to CUDA, and a ">" before the HIP name the opposite.
//
// A library's file is read when a name with one of its prefixes is first looked up. Every name
// without such a prefix is in core.tsv.
//
// The pairs and their releases are facts from AMD's HIPIFY, corrected against the headers of HIP 5.2 to 7.2
// and of CUDA 12.0 and 13.2. Where HIPIFY gave no release, since-hip is the first of 6.4 and 7.2 that has the name.
//
// Package compare writes tables/differences from the headers. Each row is for one target, and is found by
// the source's names:
//
//	signatures  what a call needs: a cast, another order, more arguments, or else an error (Changes)
//	numbers     enumerators and macros with other numbers; several in a cell are those of several releases (NumberOf)
//	handles     types that are an integer on one side and a pointer on the other (HandleOf)
//	structs     both sides' members in order. "a:b" is renamed, "a:" is missing, and "a@7.2" is new in 7.2 (StructOf)
//	includes    names that a header brings, and its counterpart does not (LostIncludes)
//	taken       the target's device functions whose names are free in the source (IsTaken)
//	cub         all the names of the target's CUB (InCUB)
package names
