package compiledb

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/front/charset"
	"github.com/kernport/kernport/translate"
)

// Name is the usual name of a compilation database.
const Name = "compile_commands.json"

// An Entry is a file with the flags that it is compiled with.
type Entry struct {
	File string
	translate.Flags
}

// Parse reads the text of the database at a path.
func Parse(path string, text []byte) (entries []Entry, err error) {
	var commands []struct {
		Directory, File, Command string
		Arguments                []string
	}
	text = bytes.TrimPrefix(charset.Text(text), []byte("\ufeff"))
	if err := cmp.Or(charset.Check(text), json.Unmarshal(text, &commands)); err != nil {
		return nil, fmt.Errorf("%s is not a compilation database (%w); make it again, or remove it", path, err)
	}
	for _, c := range commands {
		if c.Arguments == nil {
			c.Arguments = shellWords(c.Command)
		}
		folder := joined(filepath.Dir(path), c.Directory)
		entries = append(entries, Entry{joined(folder, c.File), Flags(folder, c.Arguments)})
	}
	return entries, nil
}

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

// Flags picks the -I and -D from the arguments of a compiler that runs in a folder.
func Flags(folder string, args []string) (flags translate.Flags) {
	read := map[string]bool{}
	for i := 0; i < len(args); i++ {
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
				flags.IncludeDirs = append(flags.IncludeDirs, joined(folder, value))
			case flag.kind == 'D' && value != "" && !strings.ContainsAny(value, "\r\n"):
				flags.Defines = append(flags.Defines, value)
			case flag.kind == '@' && !read[value]:
				// CMake gives nvcc its -I flags in such a file.
				read[value] = true
				args = slices.Concat(args[:i+1], optionsFile(joined(folder, value)), args[i+1:])
			}
			break
		}
	}
	return flags
}

// optionsFile returns no flags for a file that is gone, since they only help to read the source.
func optionsFile(path string) []string {
	const largest = 256 << 10
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largest {
		return nil
	}
	text, _ := os.ReadFile(path)
	return shellWords(string(text))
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
