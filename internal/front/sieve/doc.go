// Package sieve has a map of names that is fast when most lookups miss.
package sieve
