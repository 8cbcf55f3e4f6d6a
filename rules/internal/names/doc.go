// Package names holds the names and headers of CUDA and HIP, and says which is which in the other.
//
// The facts are the tab-separated files under tables/, where "-" is an empty cell and "#" starts
// a comment line. Each file of tables/api is one library, with these columns:
//
//	cuda, hip     the two names; a name that the other side lacks has a row to itself
//	kind          function, type, constant or other
//	since-hip     the first HIP release with the HIP name, if later than the oldest supported
//	since-cuda    the same for the CUDA name
//	removed-cuda  the first CUDA release without the CUDA name
//	caveat        a key of tables/caveats.tsv, if the pair builds but does not mean the same
//
// Rows that share a HIP name are adjacent, the best way back first. Where rows share a CUDA name,
// all but one mark it with a leading "<": those serve only the way back from HIP.
//
// The pairs and their releases are facts from AMD's HIPIFY documentation (October 2024 and later),
// corrected against the headers of HIP 5.2 and CUDA 13.2.
package names
