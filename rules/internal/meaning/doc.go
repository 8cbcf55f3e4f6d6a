// Package meaning holds the rules, and the parts of rules, that several directions share: shadows, atomics and
// their scopes, inline PTX, and includes.
package meaning
