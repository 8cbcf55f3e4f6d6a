// Package translation holds the settings that the rules read, and the output that they produce.
package translation
