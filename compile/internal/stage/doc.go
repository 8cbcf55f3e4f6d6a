// Package stage prepares a unit for a compiler. It translates the unit with the user's headers
// that it includes, and lays the results out as the originals are, marked with their own lines.
package stage
