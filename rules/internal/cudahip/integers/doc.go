// Package integers holds the rules for the toolkit's values that code may use as integers: enumerators that have
// other numbers in the target, and handles that are integers on one side and pointers on the other.
// Which those are comes from the tables of differences in package names.
package integers
