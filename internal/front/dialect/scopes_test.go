package dialect_test

import (
	"testing"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
)

func TestASpelledScopeReadsBackAndNeverNarrows(t *testing.T) {
	for scope := ast.ScopeThread; scope <= ast.ScopeSystem; scope++ {
		for d := ast.CUDA; d <= ast.OpenCL; d++ {
			for _, std := range []dialect.CLStd{dialect.CL20, dialect.CL30} {
				word := dialect.SpellScope(scope, d, std)
				if got := dialect.Scope(word); got != dialect.Widen(scope, d) || got < scope {
					t.Errorf("%s in %s %s is %q, which reads as %s", scope, d, std, word, got)
				}
			}
		}
		if got := dialect.FenceScope(dialect.SpellFence(scope)); got != max(scope, ast.ScopeBlock) {
			t.Errorf("the fence for %s reads as %s", scope, got)
		}
	}
}

func TestParseCLStd(t *testing.T) {
	for _, name := range []string{"CL1.2", "CL2.0", "CL3.0"} {
		if std, ok := dialect.ParseCLStd(name); !ok || std.String() != name {
			t.Errorf("%s reads as %s", name, std)
		}
	}
	if _, ok := dialect.ParseCLStd("CL2.1"); ok {
		t.Error("CL2.1 was accepted")
	}
}
