//go:build toolchain

package review_test

import (
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/toolchain"
)

func TestPage(t *testing.T) {
	browser := toolchain.NewBrowser(t)
	browser.Open(save(t, "r.html", changes(t)))
	expect := func(expression, want string) {
		t.Helper()
		if got := browser.Eval(expression); !strings.Contains(got, want) {
			t.Errorf("%s is %q, want %q in it", expression, got, want)
		}
	}
	text := func(selector string) string {
		return "'[' + [...document.querySelectorAll('" + selector + "')].map(e => e.textContent).join('|') + ']'"
	}
	click := func(selector string) { browser.Eval("document.querySelector(`" + selector + "`).click()") }

	expect(text("h1"), markup)
	expect(text("#headline"), "2 places left")
	expect("[...document.querySelectorAll('#chart span')].filter(e => e.offsetWidth > 0).length", "4")
	expect("performance.getEntriesByType('resource').length", "0")

	// It opens at the error, whose note is under its line.
	expect(text("#file h2"), "[src/<i>a b.cu → src/<i>a b.hip]")
	expect("document.querySelector('.note.error').closest('tr').previousSibling.textContent", "pmevent")
	browser.Type("nn")
	expect("document.activeElement.textContent", "[warp-width]")

	expect(text("#file td.rule"), "api-names")
	click("input[value=semantic]")
	expect(text("#tree a .name"), "[<i>a b.hip|warp.hip]")
	expect(text("#file td.code")+".includes('far')", "false")
	click("input[value=all]")
	click("#kinds button[value='kinds:warp-width']")
	expect(text("#tree a .name"), "[warp.hip]")
	click("#kinds button[value='kinds:warp-width']")

	browser.Type("/plain")
	expect(text("#tree a .name"), "[plain.h]")
	expect(text("td.added mark"), "hipError_t")
	expect(text("td.added .c"), "// "+markup+" café <U+001B>[2J")
	expect("document.querySelectorAll('#injected, i').length", "0")

	browser.Open(save(t, "empty.html", nil))
	expect(text("#file"), "Nothing changes.")
}
