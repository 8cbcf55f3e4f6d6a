package migrate

import (
	"fmt"
	"testing"
)

func TestCompilerErrors(t *testing.T) {
	for _, c := range []struct{ name, messages, want string }{
		{"clang", `In file included from p/a.hip:2:
In file included from p/my dir/b.h:3:
/usr/x.h:9:1: error: one
    9 | f(1): g;
p/a.hip:7:3: note: in instantiation of f
/usr/x.h:10:1: fatal error: two
p/a.hip:20:1: warning: unused
p/a.hip:21:1: note: here
`, "[{one [{/usr/x.h 9} {p/a.hip 7}] [{p/my dir/b.h 3} {p/a.hip 2}]} {two [{/usr/x.h 10}] [{p/my dir/b.h 3} {p/a.hip 2}]}]"},
		{"GCC", `In file included from p/b.h:3,
                 from p/a.cpp:2:
/usr/x.h:9:1: error: one
/usr/x.h: In instantiation of 'void f(T)':
p/a.cpp:7:4:   required from here
/usr/x.h:12:5: error: two
`, "[{one [{/usr/x.h 9}] [{p/b.h 3} {p/a.cpp 2}]} {two [{/usr/x.h 12} {p/a.cpp 7}] [{p/b.h 3} {p/a.cpp 2}]}]"},
		{"nvcc", "C:\\p\\x.h(9): error: one\r\n    f(1), g(2);\r\n          detected during instantiation of \"void f(T)\" at line 7 of C:\\p\\a.cu\r\n" +
			"a.cu(8): error #20012-D: two: three\n", `[{one [{C:\p\x.h 9} {C:\p\a.cu 7}] []} {two: three [{a.cu 8}] []}]`},
		{"no place", "clang: error: no such GPU\n", "[]"},
	} {
		if got := fmt.Sprint(compilerErrors(c.messages)); got != c.want {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}
