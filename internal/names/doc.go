// Package names holds the names and headers of CUDA and HIP, and says which is which in the other.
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
// Rows that share a HIP name are adjacent, the best way back first. A "<" before the CUDA name
// marks a row that serves only from HIP to CUDA, and a ">" before the HIP name the opposite.
//
// A library's file is read when a name with one of its prefixes is first looked up. Every name
// without such a prefix is in core.tsv.
//
// The pairs and their releases are facts from AMD's HIPIFY documentation (October 2024, with
// additions up to August 2025), corrected against the headers of HIP 5.2 to 6.2 and of CUDA 12.0
// and 13.2.
package names
