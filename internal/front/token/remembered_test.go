package token_test

import (
	"testing"

	"github.com/kernport/kernport/internal/front/token"
)

var (
	searches   int
	hasLongest = token.Remembered(func(f *token.File) bool { searches++; return f.Find("longest") != 0 })
	hasShort   = token.HasWord(func(name string) bool { return len(name) == 1 })
)

func TestRememberedTestsKeepAnswersApart(t *testing.T) {
	long, short := token.Lex("int longest;"), token.Lex("int x;")
	searches = 0
	for range 2 {
		if !hasLongest(long) || hasLongest(short) || hasShort(long) || !hasShort(short) {
			t.Fatal("an answer is that of another file or another test")
		}
	}
	if searches != 2 {
		t.Errorf("two files were searched %d times", searches)
	}
}
