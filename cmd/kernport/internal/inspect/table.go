package inspect

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"text/tabwriter"
)

// Table lays the report out for people to read.
func (r *Report) Table() string {
	var kernels, variables, atomics []string
	for _, k := range r.Kernels {
		parameters := make([]string, len(k.Parameters))
		for i, p := range k.Parameters {
			parameters[i] = p.String()
		}
		if k.Template {
			k.Name += "<...>"
		}
		kernels = append(kernels, fmt.Sprintf("%d\t%s\t%s", k.Line, k.Name, cmp.Or(strings.Join(parameters, ", "), "-")))
	}
	for _, v := range r.Variables {
		size := "?"
		if v.Size > 0 {
			size = strconv.FormatInt(v.Size, 10)
		}
		variables = append(variables, fmt.Sprintf("%d\t%s\t%s\t%s\t%s\t%s\t%s", v.Line, v.Name, v.Type, v.Space, size, cmp.Or(v.Function, "-"), v.Shadow))
	}
	for _, a := range r.Atomics {
		atomics = append(atomics, fmt.Sprintf("%d\t%s\t%s\t%s\t%s\t%s", a.Line, a.Name, a.Operation, a.Order, a.Scope, cmp.Or(a.Function, "-")))
	}
	return r.File + ": " + r.Dialect + "\n" +
		section("Kernels", "LINE\tNAME\tPARAMETERS", kernels) +
		section("Variables", "LINE\tNAME\tTYPE\tSPACE\tBYTES\tIN\tSHADOW", variables) +
		section("Fences and atomics", "LINE\tNAME\tOPERATION\tORDER\tSCOPE\tIN", atomics)
}

func (p Parameter) String() string {
	if p.Name == "" || strings.HasSuffix(p.Type, "*") || strings.HasSuffix(p.Type, "&") {
		return p.Type + p.Name
	}
	if element, lengths, isArray := strings.Cut(p.Type, "["); isArray && !strings.Contains(element, "(") {
		return strings.TrimSpace(element) + " " + p.Name + "[" + lengths
	}
	return p.Type + " " + p.Name
}

func (s *Shadow) String() string {
	if s == nil {
		return "-"
	}
	text := "on the " + s.On + ", " + s.Linkage + " linkage"
	if s.External {
		text += ", extern"
	}
	if s.Constant {
		text += ", constant"
	}
	return text
}

func section(title, heading string, rows []string) string {
	if rows == nil {
		return "\n" + title + ": none\n"
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	// Writes to a strings.Builder cannot fail.
	_, _ = fmt.Fprintf(table, "\n%s:\n  %s\n  %s\n", title, heading, strings.Join(rows, "\n  "))
	_ = table.Flush()
	return text.String()
}
