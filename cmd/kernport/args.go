package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// flagsFirst moves a command's flags before its operands, since urfave/cli stops
// at the first operand, and splits a compiler's joined -Idir, -DX=1 and -O2.
func flagsFirst(app *cli.App, args []string) ([]string, error) {
	if len(args) < 2 || app.Command(args[1]) == nil || app.Command(args[1]).SkipFlagParsing {
		return args, nil
	}
	takesValue := map[string]bool{}
	for _, flag := range app.Command(args[1]).Flags {
		_, isSwitch := flag.(*cli.BoolFlag)
		for _, name := range flag.Names() {
			takesValue[name] = !isSwitch
		}
	}
	var flags, operands []string
	for i := 2; i < len(args); i++ {
		arg := args[i]
		name, _, hasValue := strings.Cut(strings.TrimLeft(arg, "-"), "=")
		_, known := takesValue[name]
		switch {
		case arg == "--" && takesValue[argumentFlag]:
			for i++; i < len(args); i++ {
				flags = append(flags, "--"+argumentFlag, args[i])
			}
		case arg == "--":
			operands, i = append(operands, args[i+1:]...), len(args)
		case arg == "--help" || arg == "-h":
			// urfave/cli would take an operand for a topic of help.
			return []string{args[0], args[1], arg}, nil
		case arg == "-" || !strings.HasPrefix(arg, "-"):
			operands = append(operands, arg)
		case arg == "-Xclang" && takesValue["cl-ext"] && i+1 < len(args) && strings.HasPrefix(args[i+1], "-cl-ext="):
			// Clang wants this before -cl-ext, so users write it.
		case !known && len(arg) > 2 && slices.Contains([]string{"I", "D", "O"}, arg[1:2]) && takesValue[arg[1:2]]:
			flags = append(flags, arg[:2], arg[2:])
		case takesValue[name] && !hasValue:
			if i++; i == len(args) {
				return nil, fmt.Errorf("%s needs a value", arg)
			}
			flags = append(flags, arg, args[i])
		default:
			flags = append(flags, arg)
		}
	}
	if len(operands) > 0 {
		flags = append(flags, "--")
	}
	return slices.Concat(args[:2], flags, operands), nil
}
