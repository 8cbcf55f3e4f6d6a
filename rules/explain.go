package rules

import (
	"strings"

	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/rules/internal/cudahip"
)

// A Topic is a rule or a kind of diagnostic.
type Topic struct {
	Name    string
	Summary string
	// Rule is false for a diagnostic.
	Rule bool
}

// List returns the kinds of diagnostic, then the rules.
func List() []Topic {
	var topics []Topic
	for _, kind := range report.Kinds {
		topics = append(topics, Topic{Name: kind.Name, Summary: kind.Summary})
	}
	for _, rule := range all() {
		r := rule.About()
		summary, _, more := strings.Cut(r.Doc, ". ")
		if more {
			summary += "."
		}
		topics = append(topics, Topic{Name: r.Name, Summary: summary, Rule: true})
	}
	return topics
}

// Explain describes a diagnostic, a rule, or a name or header of CUDA or HIP, in
// paragraphs for people to read. It returns nil for anything else.
func Explain(name string) []string {
	var paragraphs []string
	for _, kind := range report.Kinds {
		if kind.Name == name {
			paragraphs = append(paragraphs, "Diagnostic "+name+": "+kind.Summary, kind.Detail, "What to do: "+kind.Advice+".")
		}
	}
	for _, rule := range all() {
		if about := rule.About(); about.Name == name {
			paragraphs = append(paragraphs, about.Describe())
		}
	}
	return append(paragraphs, cudahip.Explain(name)...)
}
