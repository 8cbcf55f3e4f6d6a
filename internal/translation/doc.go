// Package translation holds what goes into the rules and what comes out of them.
package translation
