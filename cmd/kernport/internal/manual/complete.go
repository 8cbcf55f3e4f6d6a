package manual

import (
	"embed"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

//go:embed scripts
var scripts embed.FS

// Script returns a shell's completion script. It asks `kernport completion words` for the words,
// so that it never falls behind the program.
func Script(shell string) ([]byte, bool) {
	text, err := scripts.ReadFile("scripts/kernport." + shell)
	return text, err == nil
}

// Choices gives the values of a flag, by its name or by "COMMAND NAME", or the operands of a command, by "COMMAND ".
type Choices map[string]func() []string

// Complete returns the words that may take the last one's place, each with a tab and its description if it has one.
// With none, the shell offers file names.
func Complete(app *cli.App, choices Choices, words []string) []string {
	if len(words) == 0 {
		words = []string{""}
	}
	before, current := words[:len(words)-1], words[len(words)-1]
	offers := map[string]string{}
	flags, command := app.VisibleFlags(), ""
	if len(before) > 0 && app.Command(before[0]) != nil {
		flags, command = app.Command(before[0]).VisibleFlags(), before[0]
	}
	offer := func(prefix, name string) {
		values := choices[command+" "+name]
		if values == nil {
			values = choices[name]
		}
		if values != nil {
			for _, value := range values() {
				offers[prefix+value] = ""
			}
		}
	}
	valued := func(word string) string {
		name := strings.TrimLeft(word, "-")
		if name != word && slices.ContainsFunc(flags, func(f cli.Flag) bool { return takesValue(f) && slices.Contains(f.Names(), name) }) {
			return name
		}
		return ""
	}
	switch head, _, isJoined := strings.Cut(current, "="); {
	case slices.Contains(before, "--"):
	case isJoined && valued(head) != "":
		offer(head+"=", valued(head))
	case len(before) > 0 && valued(before[len(before)-1]) != "":
		offer("", valued(before[len(before)-1]))
	case strings.HasPrefix(current, "-"):
		offers["--help"] = "show help"
		for _, f := range flags {
			_, offers[dashed(f.Names()[0])] = usage(f)
		}
	case len(before) == 0, command == "help":
		for _, c := range app.VisibleCommands() {
			offers[c.Name] = c.Usage
		}
	default:
		offer("", "")
	}
	var lines []string
	for _, word := range slices.Sorted(maps.Keys(offers)) {
		if strings.HasPrefix(word, current) {
			lines = append(lines, strings.TrimSuffix(word+"\t"+offers[word], "\t"))
		}
	}
	return lines
}

func takesValue(f cli.Flag) bool { return f.(cli.DocGenerationFlag).TakesValue() }

func dashed(name string) string {
	if len(name) == 1 {
		return "-" + name
	}
	return "--" + name
}

// usage returns a flag's text, and the word in backquotes there that stands for its value.
func usage(f cli.Flag) (value, text string) {
	text = f.(cli.DocGenerationFlag).GetUsage()
	if parts := strings.SplitN(text, "`", 3); len(parts) == 3 {
		return parts[1], strings.Join(parts, "")
	}
	return "VALUE", text
}
