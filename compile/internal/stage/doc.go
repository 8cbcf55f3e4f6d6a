// Package stage prepares a unit for a compiler. It translates the unit with the user's headers
// that it includes, and writes the results in the originals' folder layout, with #line directives that name the originals.
package stage
