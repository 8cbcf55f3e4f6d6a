// Flatten rewrites the parser that ANTLR generates so that its rules keep their
// labels on the stack and return their values directly.
//
// ANTLR allocates a context for each rule entered, to serve parse trees, adaptive
// prediction and error recovery. This parser uses none of the three, and the contexts
// took half of its time. Every decision in the generated code stays as it is.
//
// It reads standard input and writes standard output.
package main

import (
	"fmt"
	"go/format"
	"io"
	"os"
	"regexp"
	"strings"
)

var (
	contextType = regexp.MustCompile(`(?ms)^type (\w+)Context struct \{\n\tantlr.BaseParserRuleContext\n\tparser +antlr.Parser\n(.*?)^\}`)
	ruleMethod  = regexp.MustCompile(`(?ms)^func \(p \*KernelParser\) (\w+)\(([^\n]*)\) \(localctx \w+\) \{\n[^\n]*\n[^\n]*\n(.*?)^errorExit:`)
	ruleLabel   = regexp.MustCompile(`^I(\w+)Context$`)
	getter      = regexp.MustCompile(`localctx\.(?:\(\*\w+\)\.)?Get(\w+)\(\)(?:\.Get(?:N|List)\(\))?`)
)

// rewrites is applied in order to each rule's body.
var rewrites = []struct {
	pattern *regexp.Regexp
	with    string
}{
	{regexp.MustCompile(`(?m)^\s*p\.(SetState|EnterOuterAlt|GetErrorHandler\(\)\.(Sync|ReportMatch)|GetParserRuleContext\(\)\.SetStop)\(.*\n`), ""},
	{regexp.MustCompile(`(?m)^\s*if p.HasError\(\) \{\n(.*//.*\n)?\s*goto errorExit\n\s*\}\n`), ""},
	{regexp.MustCompile(`p\.SetError\(antlr.NewNoViableAltException.*\n\s*goto errorExit`), "p.GetErrorHandler().Recover(p, nil)"},
	{regexp.MustCompile(`p\.GetTokenStream\(\)\.LA\(1\)`), "p.nextType()"},
	{regexp.MustCompile(`p\.GetTokenStream\(\)\.LT\(1\)`), "p.nextToken()"},
	{regexp.MustCompile(`localctx\.\(\*\w+\)\.`), "ctx."},
}

type field struct{ name, typ string }

func main() {
	source, err := io.ReadAll(os.Stdin)
	if err == nil {
		source, err = format.Source([]byte(flatten(string(source))))
	}
	if err == nil {
		_, err = os.Stdout.Write(source)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "flatten:", err)
		os.Exit(1)
	}
}

func flatten(source string) string {
	fields, results := map[string][]field{}, map[string]field{}
	for _, m := range contextType.FindAllStringSubmatch(source, -1) {
		rule := m[1]
		for line := range strings.Lines(m[2]) {
			name, typ, _ := strings.Cut(strings.TrimSpace(line), " ")
			f := field{name, strings.TrimSpace(typ)}
			// The grammar calls a rule's value n, or else list.
			if fields[rule] = append(fields[rule], f); name == "n" || name == "list" && results[rule].name == "" {
				results[rule] = f
			}
		}
	}
	var out strings.Builder
	head, _, _ := strings.Cut(source, "\n// IStatementContext is")
	out.WriteString(head)
	for _, m := range ruleMethod.FindAllStringSubmatch(source, -1) {
		writeRule(&out, m[1], m[2], m[3], fields[m[1]], results)
	}
	return out.String()
}

func writeRule(out *strings.Builder, rule, params, body string, fields []field, results map[string]field) {
	body = getter.ReplaceAllStringFunc(body, func(call string) string {
		label := getter.FindStringSubmatch(call)[1]
		return "ctx." + strings.ToLower(label[:1]) + label[1:]
	})
	for _, r := range rewrites {
		body = r.pattern.ReplaceAllString(body, r.with)
	}
	fmt.Fprintf(out, "\nfunc (p *KernelParser) %s(%s) %s {\nvar ctx struct {\nstart antlr.Token\n", rule, params, results[rule].typ)
	for _, f := range fields {
		if m := ruleLabel.FindStringSubmatch(f.typ); m != nil {
			f.typ = results[m[1]].typ
		}
		fmt.Fprintln(out, f.name, f.typ)
	}
	fmt.Fprintln(out, "}\nctx.start = p.nextToken()")
	for param := range strings.SplitSeq(params, ", ") {
		if name, _, ok := strings.Cut(param, " "); ok {
			fmt.Fprintf(out, "ctx.%s = %s\n", name, name)
		}
	}
	out.WriteString(body)
	if result := results[rule].name; result != "" {
		fmt.Fprintln(out, "return ctx."+result)
	}
	fmt.Fprintln(out, "}")
}
