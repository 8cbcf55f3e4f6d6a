// Package save writes files so that a crash leaves the old one or the new one, never a part.
package save
