// Package support holds the C++ headers that translated code includes, and the
// tables that say which name needs which.
//
// include/NAME.h is written to the output as kernport/NAME.h. Every header builds
// with both hipcc and nvcc. shims/NAME.tsv lists the names that it stands in for:
//
//	target    the dialect translated to
//	name      the identifier in the source
//	spelling  what replaces it, or = if the header declares that very name
//	until     the first release of the target that does not need it
//	caveat    a sentence for the user, if the meaning is not wholly kept
package support
