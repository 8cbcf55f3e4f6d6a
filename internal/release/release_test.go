package release

import "testing"

func TestParse(t *testing.T) {
	for text, want := range map[string]string{"6": "6.0", "5.2": "5.2", "12.10.1": "12.10", "6.2.41134": "6.2"} {
		if got, err := Parse(text); err != nil || got.String() != want {
			t.Errorf("Parse(%q) = %v, %v; want %s", text, got, err, want)
		}
	}
	for _, text := range []string{"", "six", "6.", "-1", "1.2.3.4", "6.200"} {
		if got, err := Parse(text); err == nil {
			t.Errorf("Parse(%q) = %v; want an error", text, got)
		}
	}
}
