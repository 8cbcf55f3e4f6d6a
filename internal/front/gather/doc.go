// Package gather makes one text of a unit and the user's files that it includes, as the device's
// compiler sees them. The text is then rewritten in steps, and each byte still maps back to its source.
package gather
