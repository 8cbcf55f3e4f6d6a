package release

import (
	"fmt"
	"strconv"
	"strings"
)

// A Version is major*100 + minor. Patch levels add no API, so they are not kept.
// The zero Version is older than every release.
type Version int

// The oldest releases that output is built for.
const (
	OldestHIP  Version = 502
	OldestCUDA Version = 1100
)

// CurrentHIP is the oldest release that diagnostics speak of, unless the user names an older one.
const CurrentHIP Version = 604

// Parse reads "6", "6.2" or "6.2.1".
func Parse(text string) (Version, error) {
	var numbers [3]int
	parts := strings.Split(text, ".")
	for i, part := range parts {
		n, err := strconv.ParseUint(part, 10, 32)
		if err != nil || i >= len(numbers) || (i < 2 && n > 99) {
			return 0, fmt.Errorf("%q is not a version such as 6.2", text)
		}
		numbers[i] = int(n)
	}
	return Version(numbers[0]*100 + numbers[1]), nil
}

func (v Version) String() string { return fmt.Sprintf("%d.%d", v/100, v%100) }
