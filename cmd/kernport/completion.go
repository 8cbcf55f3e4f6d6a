package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/kernport/kernport/cmd/kernport/internal/manual"
	"github.com/kernport/kernport/rules"
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "write a shell's completion script, or the man page",
		ArgsUsage: "bash | zsh | fish | man",
		Description: `Examples:
  source <(kernport completion bash)
  kernport completion fish > ~/.config/fish/completions/kernport.fish
  kernport completion man | man -l -`,
		Action: runCompletion,
	}
}

func oneOf(values ...string) func() []string { return func() []string { return values } }

var choices = manual.Choices{
	"to": oneOf("cuda", "hip", "opencl"), "from": oneOf("cuda", "hip", "opencl"),
	"warp-size": oneOf("32", "native"), "lanes": oneOf("32", "64"), "cl-std": oneOf("CL1.2", "CL2.0", "CL3.0"),
	"color": oneOf("auto", "always", "never"), "only": oneOf("semantic"), "compiler": oneOf("bundled", "vendor"),
	"format":       oneOf("text", "json"),
	"backend with": oneOf("cuda"), "backend ": oneOf("install", "status"), "completion ": oneOf("bash", "zsh", "fish", "man"),
	"explain ": func() (names []string) {
		for _, topic := range rules.List() {
			names = append(names, topic.Name)
		}
		return names
	},
}

func runCompletion(c *cli.Context) (err error) {
	switch text, isShell := manual.Script(c.Args().First()); {
	case c.Args().First() == "words":
		for _, line := range manual.Complete(c.App, choices, c.Args().Tail()) {
			_, err = fmt.Fprintln(c.App.Writer, line)
		}
	case c.NArg() == 1 && c.Args().First() == "man":
		_, err = c.App.Writer.Write(manual.Page(c.App))
	case c.NArg() == 1 && isShell:
		_, err = c.App.Writer.Write(text)
	default:
		err = errors.New("name one of bash, zsh, fish and man")
	}
	return err
}
