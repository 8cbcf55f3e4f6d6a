package hipify

import (
	"bytes"
	"strings"

	"github.com/kernport/kernport/grammar"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/edit"
)

// launchSettings counts the grid, the block, the shared memory and the stream.
const launchSettings = 4

// writeLaunchesAsCalls turns <<< >>> into hipLaunchKernelGGL. That macro is a statement, so a
// launch within an expression stays, as does one whose settings come from a macro. Both are HIP too.
func writeLaunchesAsCalls(text []byte) ([]byte, error) {
	if !bytes.Contains(text, []byte("<<<")) {
		return text, nil
	}
	tree, _ := grammar.Parse("", text, ast.HIP)
	w := launchWriter{source: string(text)}
	ast.Walk(tree, func(node ast.Node) bool {
		if statement, ok := node.(*ast.ExprStmt); ok {
			if call, ok := statement.X.(*ast.Call); ok {
				w.rewrite(call)
			}
		}
		return true
	})
	text, _, err := edit.Apply(w.source, w.edits, "\n")
	return text, err
}

type launchWriter struct {
	source string
	edits  []edit.Edit
}

func (w *launchWriter) replace(start, end ast.Pos, text string) {
	w.edits = append(w.edits, edit.Edit{Span: ast.Span{Start: start, End: end}, Pieces: []edit.Piece{edit.Text(text)}})
}

func (w *launchWriter) text(n ast.Node) string { return w.source[n.Range().Start:n.Range().End] }

func (w *launchWriter) rewrite(call *ast.Call) {
	launch, ok := call.Fun.(*ast.Launch)
	if !ok || len(launch.Config) < 2 || len(launch.Config) > launchSettings {
		return
	}
	open, closing := "hipLaunchKernelGGL(", ", "
	if strings.Contains(w.text(launch.Kernel), "<") {
		open, closing = open+"HIP_KERNEL_NAME(", "), "
	}
	w.replace(call.Start, call.Start, open)
	w.replace(w.beforeBlanks(launch.Open.Start), w.afterBlanks(launch.Open.End), closing)
	for _, setting := range launch.Config {
		// To the preprocessor, a comma in braces or template brackets parts arguments.
		if text := w.text(setting); strings.Contains(text, ",") && strings.ContainsAny(text, "<{") {
			open := "("
			if text[0] == '{' {
				open += "dim3"
			}
			w.replace(setting.Range().Start, setting.Range().End, open+text+")")
		}
	}
	rest := strings.Repeat(", 0", launchSettings-len(launch.Config))
	parenthesis := launch.Close.End + ast.Pos(strings.IndexByte(w.source[launch.Close.End:], '('))
	gap := w.source[launch.Close.End:parenthesis]
	switch {
	case len(call.Args) == 0:
	case strings.Trim(gap, " \t") != "":
		rest += ","
	default:
		rest += ", "
	}
	if strings.Trim(gap, " \t") != "" {
		rest += gap
	}
	if len(call.Args) == 1 && w.text(call.Args[0]) == "__VA_ARGS__" {
		rest += "##"
	}
	end := w.afterBlanks(parenthesis + 1)
	if strings.ContainsAny(w.source[end:end+1], "\r\n") {
		rest = strings.TrimRight(rest, " ")
	}
	w.replace(w.beforeBlanks(launch.Close.Start), end, rest)
}

func (w *launchWriter) beforeBlanks(at ast.Pos) ast.Pos {
	return ast.Pos(len(strings.TrimRight(w.source[:at], " \t")))
}

func (w *launchWriter) afterBlanks(at ast.Pos) ast.Pos {
	return ast.Pos(len(w.source) - len(strings.TrimLeft(w.source[at:], " \t")))
}
