package hipify

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/project/compiledb"
)

// Options are a parsed command line.
type Options struct {
	Help, Version bool

	files, includeDirs, defines           []string
	whitelist, excludeDirs, excludeFiles  []string
	output, outputDir, buildDir           string
	inPlace, noOutput, printStats, quiet  bool
	experimental, roc, launchesAsFunction bool
	unknown                               []string
}

// An option has a value if its usage names one.
type option struct {
	name, value, usage string
	set                func(o *Options, value string)
}

var options = []option{
	{"o", "FILE", "write to FILE, and not to standard output", func(o *Options, v string) { o.output = v }},
	{"o-dir", "DIR", "write each translation to DIR/NAME.hip", func(o *Options, v string) { o.outputDir = v }},
	{"inplace", "", "replace each file, and keep the original as NAME.prehip", func(o *Options, _ string) { o.inPlace = true }},
	{"no-output", "", "write no translation", func(o *Options, _ string) { o.noOutput = true }},
	{"print-stats", "", "count the names that change, on standard error", func(o *Options, _ string) { o.printStats = true }},
	{"examine", "", "the same as -no-output -print-stats", func(o *Options, _ string) { o.noOutput, o.printStats = true, true }},
	{"quiet-warnings", "", "show errors alone", func(o *Options, _ string) { o.quiet = true }},
	{"whitelist", "NAMES", "hide the diagnostics about these names", func(o *Options, v string) { o.whitelist = append(o.whitelist, list(v)...) }},
	{"experimental", "", "hide the warnings that a name needs a recent HIP", func(o *Options, _ string) { o.experimental = true }},
	{"roc", "", "use rocBLAS, rocSPARSE and rocRAND directly", func(o *Options, _ string) { o.roc = true }},
	{"miopen", "", "use MIOpen for cuDNN, which is the default", func(*Options, string) {}},
	{"hip-kernel-execution-syntax", "", "write launches as hipLaunchKernelGGL", func(o *Options, _ string) { o.launchesAsFunction = true }},
	{"cuda-kernel-execution-syntax", "", "leave launches as <<< >>>, which is the default", func(*Options, string) {}},
	{"exclude-dirs", "DIRS", "skip the files under these folders", func(o *Options, v string) { o.excludeDirs = append(o.excludeDirs, list(v)...) }},
	{"exclude-files", "FILES", "skip these files", func(o *Options, v string) { o.excludeFiles = append(o.excludeFiles, list(v)...) }},
	{"I", "DIR", "look for includes in DIR", func(o *Options, v string) { o.includeDirs = append(o.includeDirs, v) }},
	{"D", "NAME[=VALUE]", "define a macro while reading the source", func(o *Options, v string) { o.defines = append(o.defines, v) }},
	{"p", "DIR", "take each file's -I and -D from DIR/compile_commands.json", func(o *Options, v string) { o.buildDir = v }},
	{"cuda-path", "DIR", "has no effect, since no SDK is needed", func(*Options, string) {}},
	{"version", "", "show the oldest HIP that the output is for", func(o *Options, _ string) { o.Version = true }},
	{"help", "", "show this list", func(o *Options, _ string) { o.Help = true }},
}

func list(text string) []string {
	return strings.FieldsFunc(text, func(c rune) bool { return c == ',' })
}

// Usage returns the help text.
func Usage(program string) string {
	text := "usage: " + program + " [OPTION]... FILE... [-- COMPILER FLAG...]\n\n" +
		"Translates CUDA to HIP. Options take one dash or two, and commas separate the items of a list.\n\n"
	for _, o := range options {
		text += fmt.Sprintf("  %-31s %s\n", strings.TrimSpace("-"+o.name+" "+o.value), o.usage)
	}
	return text
}

// Parse reads a command line as Perl's Getopt::Long does: options may come anywhere,
// in any letter case, and cut short.
func Parse(args []string) (o Options, err error) {
	for i := 0; i < len(args); i++ {
		arg := args[i]
		if arg == "--" {
			o.readCompilerFlags(args[i+1:])
			break
		} else if arg == "-" || !strings.HasPrefix(arg, "-") {
			o.files = append(o.files, arg)
			continue
		}
		name, value, hasValue := strings.Cut(strings.TrimPrefix(arg[1:], "-"), "=")
		found := findOptions(name)
		if len(found) == 0 && (arg[1] == 'I' || arg[1] == 'D') {
			found, value, hasValue = findOptions(arg[1:2]), arg[2:], true
		}
		switch {
		case len(found) == 0:
			o.unknown = append(o.unknown, arg)
			continue
		case len(found) > 1:
			return o, fmt.Errorf("%s could be -%s or -%s", arg, found[0].name, found[1].name)
		case found[0].value == "" && hasValue:
			return o, fmt.Errorf("-%s takes no value", found[0].name)
		case found[0].value != "" && !hasValue && i+1 < len(args):
			i++
			value = args[i]
		}
		// A script's list may well be empty.
		if found[0].value != "" && value == "" && !strings.HasSuffix(found[0].value, "S") {
			return o, fmt.Errorf("-%s needs a value", found[0].name)
		}
		found[0].set(&o, value)
	}
	return o, nil
}

func findOptions(name string) (found []option) {
	if name == "h" {
		name = "help"
	}
	for _, o := range options {
		if o.name == name || o.name == strings.ToLower(name) {
			return []option{o}
		} else if name != "" && strings.HasPrefix(o.name, strings.ToLower(name)) {
			found = append(found, o)
		}
	}
	return found
}

// readCompilerFlags takes what follows --: clang's flags if the files have been named, and else files.
func (o *Options) readCompilerFlags(args []string) {
	if o.files == nil {
		o.files = args
		return
	}
	flags := compiledb.Flags(".", args)
	o.includeDirs, o.defines = append(o.includeDirs, flags.IncludeDirs...), append(o.defines, flags.Defines...)
}

// excludes takes an item with no slash as a name anywhere, and any other as a path.
func (o *Options) excludes(path string) bool {
	folders := strings.Split(filepath.ToSlash(filepath.Dir(path)), "/")
	return slices.ContainsFunc(o.excludeFiles, func(item string) bool {
		return item == filepath.Base(path) || absolute(item) == absolute(path)
	}) || slices.ContainsFunc(o.excludeDirs, func(item string) bool {
		relative, err := filepath.Rel(absolute(item), absolute(path))
		return slices.Contains(folders, item) || err == nil && filepath.IsLocal(relative)
	})
}

func absolute(path string) string {
	if full, err := filepath.Abs(path); err == nil {
		return full
	}
	return path
}
