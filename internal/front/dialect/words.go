package dialect

import "strings"

// ByWord splits each value of a table at white space, and maps those words to its key.
func ByWord(groups map[string]string) map[string]string {
	table := map[string]string{}
	for key, words := range groups {
		for word := range strings.FieldsSeq(words) {
			table[word] = key
		}
	}
	return table
}
