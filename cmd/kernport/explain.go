package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/kernport/kernport/rules"
)

func explainCommand() *cli.Command {
	return &cli.Command{
		Name:      "explain",
		Usage:     "describe a diagnostic, a rule, or an API name's equivalents",
		ArgsUsage: "[NAME...]",
		Description: `With no name, lists the diagnostics and the rules.

Examples:
  kernport explain warp-width
  kernport explain cudaMallocHost
  kernport explain hip/hip_fp16.h`,
		Action: runExplain,
	}
}

func runExplain(c *cli.Context) error {
	var paragraphs []string
	if !c.Args().Present() {
		paragraphs = []string{listTopics("Diagnostics:", false), listTopics("Rules:", true)}
	}
	for _, name := range c.Args().Slice() {
		found := rules.Explain(name)
		if found == nil {
			return fmt.Errorf("%q is no diagnostic, rule or API name; `kernport explain` lists the diagnostics and rules", name)
		}
		for _, paragraph := range found {
			paragraphs = append(paragraphs, wrapWords(paragraph, ""))
		}
	}
	_, err := io.WriteString(c.App.Writer, strings.Join(paragraphs, "\n\n")+"\n")
	return err
}

func listTopics(title string, ofRules bool) string {
	const indent = "                      "
	text := title
	for _, topic := range rules.List() {
		if topic.Rule == ofRules {
			label := fmt.Sprintf("  %-*s ", len(indent)-3, topic.Name)
			if len(label) > len(indent) {
				label = "  " + topic.Name + "\n" + indent
			}
			text += "\n" + label + wrapWords(topic.Summary, indent)
		}
	}
	return text
}

func wrapWords(text, indent string) string {
	const width = 100
	var wrapped strings.Builder
	column := len(indent)
	for i, word := range strings.Fields(text) {
		if i > 0 && column+1+len(word) > width {
			wrapped.WriteString("\n" + indent)
			column = len(indent)
		} else if i > 0 {
			wrapped.WriteByte(' ')
			column++
		}
		wrapped.WriteString(word)
		column += len(word)
	}
	return wrapped.String()
}
