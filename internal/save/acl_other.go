//go:build !linux

package save

import "os"

// The mode does not depend on an access control list here.
func copyACL(*os.File, string) error { return nil }
