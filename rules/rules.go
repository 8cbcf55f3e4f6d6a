package rules

import engine "github.com/kernport/kernport/internal/rules"

// A Topic is a rule, or a kind of diagnostic.
type Topic struct {
	Name    string
	Summary string
	// Rule is false for a diagnostic.
	Rule bool
}

// List returns the kinds of diagnostic, then the rules.
func List() (topics []Topic) {
	for _, topic := range engine.List() {
		topics = append(topics, Topic(topic))
	}
	return topics
}

// Explain describes a diagnostic, a rule, or a name or header of CUDA or HIP, in
// paragraphs for people to read. It returns nil for anything else.
func Explain(name string) []string { return engine.Explain(name) }
