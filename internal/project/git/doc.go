// Package git asks the git program what a repository tracks, ignores and converts. It changes nothing.
package git
