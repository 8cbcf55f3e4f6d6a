package manual

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

var roffEscapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, `"`, `\(dq`)

// roff makes a line of text mean nothing to the formatter.
func roff(text string) string {
	if strings.HasPrefix(text, ".") {
		return `\&` + roffEscapes.Replace(text)
	}
	return roffEscapes.Replace(text)
}

// Page returns the man page of a program and all its commands.
func Page(app *cli.App) []byte {
	page := fmt.Appendf(nil, ".TH %s 1 \"\" \"%s %s\"\n.nh\n.ad l\n", strings.ToUpper(app.Name), app.Name, roff(app.Version))
	page = fmt.Appendf(page, ".SH NAME\n%s \\- %s\n.SH SYNOPSIS\n.B %[1]s\nCOMMAND [OPTION]... [ARGUMENT]...\n.SH DESCRIPTION\n", app.Name, roff(app.Usage))
	page = append(appendProse(page, app.Description), ".SH COMMANDS\n"...)
	for _, c := range app.VisibleCommands() {
		if c.Name == "help" {
			continue
		}
		page = fmt.Appendf(page, ".SS \"%s %s %s\"\n", app.Name, c.Name, roff(c.ArgsUsage))
		page = appendProse(page, strings.ToUpper(c.Usage[:1])+c.Usage[1:]+".\n\n"+c.Description)
		for _, f := range c.VisibleFlags() {
			if f.Names()[0] != "help" {
				page = appendFlag(page, f)
			}
		}
	}
	return page
}

// appendProse keeps indented lines, which are examples, as they are.
func appendProse(page []byte, text string) []byte {
	for line := range strings.SplitSeq(strings.TrimSpace(text), "\n") {
		switch {
		case line == "":
			page = append(page, ".PP\n"...)
		case line[0] == ' ':
			page = fmt.Appendf(page, ".nf\n%s\n.fi\n", roff(line))
		default:
			page = fmt.Appendln(page, roff(line))
		}
	}
	return page
}

func appendFlag(page []byte, f cli.Flag) []byte {
	var names []string
	for _, name := range f.Names() {
		names = append(names, `\fB`+roff(dashed(name))+`\fR`)
	}
	head := strings.Join(names, ", ")
	value, text := usage(f)
	if takesValue(f) {
		head += ` \fI` + roff(value) + `\fR`
		if given := f.(cli.DocGenerationFlag).GetDefaultText(); given != "" {
			text += " (default: " + given + ")"
		}
	}
	for _, variable := range f.(cli.DocGenerationFlag).GetEnvVars() {
		text += " [$" + variable + "]"
	}
	return fmt.Appendf(page, ".TP\n%s\n%s\n", head, roff(text))
}
