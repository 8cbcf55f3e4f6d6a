package migrate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/translate"
)

// A command is an entry of compile_commands.json.
type command struct {
	Directory, File, Command string
	Arguments                []string
}

// compileCommands returns the flags of the tree's files that the compilation database lists.
func (p *Plan) compileCommands() (map[string]translate.Flags, error) {
	places := []string{p.options.CompileCommands}
	if places[0] == "" {
		places = []string{p.full("compile_commands.json"), p.full("build/compile_commands.json")}
	}
	for _, place := range places {
		text, err := os.ReadFile(place)
		if err != nil && p.options.CompileCommands == "" && !errors.Is(err, fs.ErrPermission) {
			continue
		} else if err != nil {
			return nil, fmt.Errorf("%s: %w", place, cause(err))
		}
		var commands []command
		if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &commands); err != nil {
			return nil, fmt.Errorf("%s is not a compilation database (%w); make it again, or remove it", place, err)
		}
		flags := map[string]translate.Flags{}
		for _, c := range commands {
			c.Directory = joined(filepath.Dir(place), c.Directory)
			name, ok := inside(p.Root, joined(c.Directory, c.File))
			if _, seen := flags[name]; ok && !seen && !slices.Contains(otherLanguages, extension(name)) {
				flags[name] = p.flagsOf(c)
			}
		}
		return flags, nil
	}
	return nil, nil
}

var otherLanguages = strings.Fields(".s .asm .f .for .f77 .f90 .f95 .f03 .f08 .cuf .rc .swift .ispc")

func joined(folder, name string) string {
	if filepath.IsAbs(name) {
		return name
	}
	return filepath.Join(folder, name)
}

// flagKinds gives the flags that name a folder, a macro, or a file of more flags.
var flagKinds = []struct {
	name string
	kind byte
}{
	{"-I", 'I'}, {"-isystem", 'I'}, {"-iquote", 'I'}, {"--include-path", 'I'},
	{"-D", 'D'}, {"--define-macro", 'D'}, {"--options-file", '@'}, {"@", '@'},
}

func (p *Plan) flagsOf(c command) (flags translate.Flags) {
	args := c.Arguments
	if args == nil {
		args = shellWords(c.Command)
	}
	read := map[string]bool{}
	for i := 1; i < len(args); i++ {
		for _, flag := range flagKinds {
			value, matches := strings.CutPrefix(args[i], flag.name)
			if !matches {
				continue
			}
			if value == "" && i+1 < len(args) {
				i++
				value = args[i]
			}
			switch value = strings.TrimPrefix(value, "="); {
			case flag.kind == 'I':
				dir := joined(c.Directory, value)
				if relative, ok := inside(p.Root, dir); ok {
					dir = p.full(relative) // a header is known as an input by its path
				}
				flags.IncludeDirs = append(flags.IncludeDirs, dir)
			case flag.kind == 'D' && value != "" && !strings.ContainsAny(value, "\r\n"):
				flags.Defines = append(flags.Defines, value)
			case flag.kind == '@' && !read[value]:
				// CMake gives nvcc its -I flags in such a file.
				read[value] = true
				args = slices.Insert(args, i+1, shellWords(string(readSmall(joined(c.Directory, value), largestMerged)))...)
			}
			break
		}
	}
	return flags
}

// shellWords splits a command line. A backslash before a letter stays, for the paths of Windows.
func shellWords(line string) (words []string) {
	var word []byte
	var quote byte
	for i := 0; i <= len(line); i++ {
		switch {
		case i == len(line) || quote == 0 && line[i] <= ' ':
			if len(word) > 0 {
				words, word = append(words, string(word)), word[:0]
			}
		case line[i] == '\\' && quote != '\'' && i+1 < len(line) && strings.IndexByte(`"'\ `, line[i+1]) >= 0:
			i++
			word = append(word, line[i])
		case quote != 0 && line[i] == quote:
			quote = 0
		case quote == 0 && (line[i] == '"' || line[i] == '\''):
			quote = line[i]
		default:
			word = append(word, line[i])
		}
	}
	return words
}
