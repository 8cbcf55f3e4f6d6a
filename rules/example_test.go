package rules_test

import (
	"fmt"

	"github.com/kernport/kernport/rules"
)

func ExampleExplain() {
	for _, paragraph := range rules.Explain("cudaFreeHost") {
		fmt.Println(paragraph)
	}
	// Output: CUDA's cudaFreeHost (runtime) is HIP's hipHostFree.
}

func ExampleList() {
	for _, topic := range rules.List() {
		if topic.Name == "launch-brackets" {
			fmt.Println(topic.Rule, topic.Summary)
		}
	}
	// Output: true Joins launch brackets that have spaces in them.
}
