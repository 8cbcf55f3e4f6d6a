// Package sieve has a map of names for the case that most of the names looked up are not in it.
package sieve
