//go:build !unix

package save

import "io/fs"

// A new file inherits its access rights here, so all files count as having one owner.
func ownerOf(fs.FileInfo) owner { return owner{} }
