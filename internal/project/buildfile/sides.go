package buildfile

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/lazy"
)

// nvcc gives flags such as -O0 and -ffast-math to host code alone, and clang gives them to kernels too.
// This file keeps each on its side, also where a variable shares it with the host's own compiler.

// isSideFlag reports whether a word is clang's flag that gives the next word to one side alone.
func isSideFlag(text string) bool { return strings.HasPrefix(text, "-Xarch_") }

// listedFlag finds the flags in a list that blanks or commas part.
var listedFlag = lazy.Regexp(`(?:^|[\s,"'])(-[\w=+.-]+)`)

// sidePrefix returns what must come before a flag for it to reach the same code as it did, or "".
func (r *route) sidePrefix(text string) string {
	for _, s := range r.flags[flagKey(text)] {
		spelled := strings.TrimSuffix(s.name+"="+s.value, "=")
		if s.row["role"] == "sides" && (text == spelled || s.isPrefix && strings.HasPrefix(text, s.name)) {
			return strings.TrimSuffix(s.row.written(r.to.column), "*")
		}
	}
	return ""
}

// sharedFlags maps a variable that the host's compiler reads too, so that its text must stay, to its flags that need a prefix.
type sharedFlags map[string][]string

// findSharedFlags follows flags from the texts of shared variables to the shared variables that use those.
func (r *route) findSharedFlags(texts map[string][]string, users func(name string) []string) sharedFlags {
	holders := map[string][]string{}
	for name, values := range texts {
		for _, m := range listedFlag().FindAllStringSubmatch(strings.Join(values, " "), -1) {
			if r.sidePrefix(m[1]) != "" {
				holders[m[1]] = append(holders[m[1]], name)
			}
		}
	}
	found := sharedFlags{}
	for _, flag := range slices.Sorted(maps.Keys(holders)) {
		for _, name := range reach(holders[flag], func(name string) []string {
			return slices.DeleteFunc(slices.Clone(users(name)), func(user string) bool { return texts[user] == nil })
		}) {
			found[name] = append(found[name], flag)
		}
	}
	return found
}

func (k *makeFacts) readSharedFlags() {
	texts := map[string][]string{}
	for name, values := range k.values {
		for _, s := range values {
			if k.forHost[name] || k.hostLists[name] {
				texts[name] = append(texts[name], s.file.at(s.value))
			}
		}
	}
	k.shared = k.findSharedFlags(texts, func(name string) (users []string) {
		for _, s := range k.referrers[name] {
			users = append(users, s.variable())
		}
		return users
	})
}

var plainReference = lazy.Regexp(`(?:^|[^$])(\$[({]([\w.-]+)[)}])`)

// prefixSharedFlags edits the references to shared variables on their way to the GPU compiler.
func (e *makeEditor) prefixSharedFlags(w word) {
	if !w.forGPU || len(e.shared) == 0 {
		return
	}
	for _, m := range e.matches(w.span, plainReference) {
		flags := e.shared[e.at(m[2])]
		if e.prefixed[m[1].start] {
			continue // the words within a call are visited again
		}
		e.prefixed[m[1].start] = true
		for _, flag := range flags {
			e.insert(m[1].start, fmt.Sprintf("$(patsubst %s,%s,", flag, e.sidePrefix(flag)+flag))
		}
		e.insert(m[1].end, strings.Repeat(")", len(flags)))
	}
}

// The ways in which CMake uses a variable. They are keys beside variables' names, which have no blanks.
const (
	toGPU, toHost      = "to the GPU", "to the host"
	asString, asOption = "as a string", "as an option"
)

func (c *command) addsOptions() bool {
	return strings.HasSuffix(c.name, "_options") || c.is("add_definitions") || c.index("COMPILE_OPTIONS", "INTERFACE_COMPILE_OPTIONS") >= 0
}

func isHostFlags(variable string) bool {
	return strings.HasPrefix(variable, "CMAKE_CXX_FLAGS") || strings.HasPrefix(variable, "CMAKE_C_FLAGS")
}

// usesOf returns what a word's variables flow into: ways of use, and the variable that is set.
func (k *cmakeFacts) usesOf(c *command, w listWord, variable string) []string {
	var uses []string
	switch {
	case k.holdsGPUFlags(variable) || k.guardsGPU(w.condition):
		uses = append(uses, toGPU)
	case isHostFlags(variable) || c.addsOptions() && languageTest().MatchString(w.condition):
		uses = append(uses, toHost)
	}
	switch {
	case w.inShell || c.makesString() && c.text(0) != "JOIN":
		uses = append(uses, asString)
	case c.addsOptions():
		uses = append(uses, asOption)
	}
	if variable != "" {
		uses = append(uses, variable)
	}
	return uses
}

// makesString reports whether a command's words end up in one string, and not in a list.
func (c *command) makesString() bool {
	variable, _ := c.assignee()
	return c.is("string") || strings.HasPrefix(variable, "CMAKE_") || c.index("COMPILE_FLAGS") >= 0
}

// followVariables works out how each variable is used. flows maps a use to the variables that go into it.
func (k *cmakeFacts) followVariables(all []*listFile, flows map[string][]string) {
	used := func(use string) set {
		return setOf(reach(flows[use], func(name string) []string {
			if use == toGPU && isHostFlags(name) {
				return nil
			}
			return flows[name]
		}))
	}
	k.forGPU, k.forHost, k.inStrings, k.inOptions = used(toGPU), used(toHost), used(asString), used(asOption)
	maps.DeleteFunc(k.forGPU, func(name string, _ bool) bool { return strings.HasPrefix(name, "CMAKE_C") })
	texts, users := map[string][]string{}, map[string][]string{}
	for _, l := range all {
		for _, c := range l.commands {
			if variable, first := c.assignee(); k.isShared(variable) && first < len(c.arguments) {
				texts[variable] = append(texts[variable], l.text[c.arguments[first].start:c.end])
			}
		}
	}
	for user, names := range flows {
		for _, name := range names {
			users[name] = append(users[name], user)
		}
	}
	k.shared = k.findSharedFlags(texts, func(name string) []string { return users[name] })
}

func (k *cmakeFacts) isShared(variable string) bool {
	return k.forHost[variable] || isHostFlags(variable)
}

// pairFormat returns the word.pair for an item in a list of options.
func pairFormat(a argument, w listWord) string {
	switch {
	case w.inShell:
		return ""
	case a.isQuoted() || w.condition != "" && isBalanced(a.text):
		return "SHELL:%s %s"
	case w.condition != "":
		return `SHELL:%s\ %s`
	}
	return `"SHELL:%s %s"`
}

// prefixedCopy returns a variable that holds a shared one's flags as the GPU compiler must get them.
func (e *cmakeEditor) prefixedCopy(variable string, w word) string {
	copied := e.to.language + "_" + variable
	w.pair = strings.NewReplacer(`"`, "", `\`, "").Replace(w.pair)
	if w.pair != "" {
		w.separator = ";"
	} else {
		w.separator = " "
	}
	for _, flag := range e.shared[variable] {
		e.before = append(e.before, fmt.Sprintf(`string(REPLACE "%s" "%s" %s "${%s}")`, flag, w.spell(e.sidePrefix(flag)+flag), copied, variable))
		variable = copied
	}
	return variable
}

// keepSides mends a word of CMake's that both the GPU compiler and the host's get.
func (e *cmakeEditor) keepSides(a argument, w listWord, isOption bool) {
	if w.forGPU {
		for _, m := range e.matches(w.span, cmakeReference) {
			e.replace(m[2], e.prefixedCopy(e.at(m[2]), w.word))
		}
		return
	}
	prefix, test := e.sidePrefix(e.at(w.span)), languageTest().FindStringSubmatch(w.condition)
	if prefix == "" || !isOption || !e.usesLanguage || test != nil && !slices.Contains(strings.Split(test[1], ","), e.from.language) {
		return
	}
	text := "$<$<COMPILE_LANGUAGE:" + e.to.language + ">:" + prefix + ">" + e.at(w.span)
	if format := pairFormat(a, w); strings.Contains(format, `\`) {
		text = "SHELL:" + strings.ReplaceAll(text, " ", `\ `)
	} else if format != "" {
		text = fmt.Sprintf(strings.Replace(format, "%s %s", "%s", 1), text)
	}
	e.replace(w.span, text)
}

// removeLanguagePrefix undoes keepSides on the way back, where a flag for all languages is for host code alone again.
func (e *cmakeEditor) removeLanguagePrefix(g flag) bool {
	start, last := g.words[0].start, g.words[len(g.words)-1].start
	opener := "$<$<COMPILE_LANGUAGE:" + e.from.language + ">:"
	isPrefixed := strings.HasSuffix(e.text[:start], opener) && strings.HasSuffix(e.text[:last], " >")
	if isPrefixed {
		e.replace(span{start - len(opener), last}, "")
	}
	return isPrefixed
}

// kernelOption returns the command that gives a flag to the kernels of the folder's later targets, in one configuration or all.
func (e *cmakeEditor) kernelOption(flag, configuration string) string {
	condition := "$<COMPILE_LANGUAGE:" + e.to.language + ">"
	if configuration != "" {
		condition = "$<AND:" + condition + ",$<CONFIG:" + configuration + ">>"
	}
	return `add_compile_options("$<` + condition + `:SHELL:-Xarch_device ` + flag + `>")`
}

// optimiseKernels does what nvcc does unasked. CMake runs clang with no -O in Debug, and with no build type.
func (e *cmakeEditor) optimiseKernels(c *command) []string {
	if !e.to.isClang || !e.once(c, "optimised kernels") {
		return nil
	}
	return []string{e.kernelOption("-O3", "")}
}

// debugKernels follows a -G in one of CMake's variables of flags, which come before optimiseKernels' option and so lose to it.
func (e *cmakeEditor) debugKernels(variable string) {
	if configuration, ok := strings.CutPrefix(variable, "CMAKE_"+e.from.language+"_FLAGS"); ok && e.to.isClang {
		e.after = append(e.after, e.kernelOption("-O0", strings.TrimPrefix(configuration, "_")))
	}
}
