package inputs

import "strings"

// prerequisites reads the one rule that a compiler's -MD writes.
func prerequisites(rule string) (paths []string) {
	_, rule, _ = strings.Cut(strings.ReplaceAll(rule, "\r\n", "\n"), ": ")
	var path strings.Builder
	for rest := rule + "\n"; rest != ""; {
		next := strings.TrimLeft(rest, `\`)
		backslashes, c := len(rest)-len(next), next[0]
		rest = next[1:]
		ends := c == '\n'
		switch c {
		case ' ', '\t':
			// Backslashes before a blank are doubled, and one more makes it part of the name.
			backslashes, ends = backslashes/2, backslashes%2 == 0
		case '\n', '#':
			backslashes = max(backslashes-1, 0)
		case '$':
			rest = strings.TrimPrefix(rest, "$")
		}
		if path.WriteString(strings.Repeat(`\`, backslashes)); !ends {
			path.WriteByte(c)
		} else if path.Len() > 0 {
			paths = append(paths, path.String())
			path.Reset()
		}
	}
	return paths
}
