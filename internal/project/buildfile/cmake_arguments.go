package buildfile

import (
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/lazy"
)

var (
	cmakeName       = lazy.Regexp(`(\$\{|\$ENV\{|\$<|-D)?(\w+(?:::\w+)?)`)
	libraryVariable = lazy.Regexp(`^(?:CUDA|HIP|hip)_(?:(\w+?)_)?LIBRAR(?:Y|IES)$`)
	// textCommands take prose, or the command lines of other programs.
	textCommands = strings.Fields("message option project file if elseif else endif while add_test execute_process add_custom_command add_custom_target install")
)

// translateNames renames the variables, properties, targets and paths in an argument.
func (e *cmakeEditor) translateNames(c *command, a argument) {
	for _, m := range e.matches(a.span, cmakeName) {
		opener, name := e.at(m[1]), e.at(m[2])
		// A name may end in a reference, as CMAKE_CUDA_FLAGS_${config} does.
		isWhole := (m[2] == a.span || m[2].start == a.start && strings.HasPrefix(e.text[m[2].end-1:], "_${")) && !c.is("message")
		switch reference := (span{m[0].start, min(m[0].end+1, a.end)}); {
		case strings.Contains(name, "::"):
			e.translateTarget(c, m[2])
		case opener == "${" && slices.Contains(e.from.cmake.rootAliases, name), opener == "$ENV{" && e.from.rootNames().MatchString(name):
			e.useRoot(c, reference)
		case isWhole && slices.Contains(e.from.cmake.rootAliases, name):
			e.replace(m[2], e.to.cmake.root)
		case opener == "${" && libraryVariable().MatchString(name) && strings.HasPrefix(strings.ToUpper(name), e.from.language) && !e.assigned[name]:
			e.translateLibraryVariable(c, reference, libraryVariable().FindStringSubmatch(name)[1])
		case opener == "-D" && !strings.HasPrefix(name, "CMAKE_"), opener == "$ENV{":
		case opener != "", isWhole, strings.HasSuffix(e.text[a.start:m[2].start], ","):
			e.translateName(c, m[2])
		}
	}
	for _, m := range e.matches(a.span, languageTest) {
		if items := strings.Split(e.at(m[1]), ","); slices.Contains(items, e.from.language) && !slices.Contains(items, e.to.language) {
			e.replace(m[1], strings.NewReplacer(e.from.language, e.to.language, e.from.cmake.compilerID, e.to.cmake.compilerID).Replace(e.at(m[1])))
		} else if e.to.isHost {
			e.replace(m[1], strings.Join(slices.DeleteFunc(items, func(item string) bool { return item == e.from.language }), ","))
		}
	}
	if test := "$<" + e.from.language + "_COMPILER_ID:"; strings.Contains(a.text, test+e.from.cmake.compilerID) {
		at := a.start + strings.Index(a.text, test+e.from.cmake.compilerID) + len(test)
		e.replace(span{at, at + len(e.from.cmake.compilerID)}, e.to.cmake.compilerID)
	}
	if c.is("message", "option") {
		return
	}
	for _, root := range e.from.rootPath.all(e.file, a.span) {
		e.useRoot(c, root)
	}
	if c.is("add_custom_command", "add_custom_target", "execute_process", "find_program", "add_test") {
		e.warnOfTools(e.file, a.span)
		if isProgram(a.text, e.from) || a.text == "${CMAKE_"+e.from.language+"_COMPILER}" || strings.HasSuffix(a.text, strings.ToUpper(e.from.compiler)+"_EXECUTABLE}") {
			e.manual(a.span, "the compiler is run by hand here, so its name and flags need porting")
		}
	}
}

func (e *cmakeEditor) translateName(c *command, at span) {
	name := e.at(at)
	found, rest := lookUp(cmakeTable(), e.from.column, name)
	switch role := found["role"]; {
	case found == nil, role == "implied", slices.Contains(e.from.cmake.rdcNames, name):
		return
	case e.to.isHost && strings.HasSuffix(name, "_ARCHITECTURES"):
		return
	case role != "" && role != "manual" && e.assigned[name]:
		return // the project's own variable
	case role == "manual", found.written(e.to.column) == "":
		if !e.to.isHost || !c.is("message") {
			e.manual(at, "CMake has no match for `%s` with %s", name, e.to.name)
		}
		return
	case role == "version" && (c.is("if", "elseif") || strings.HasSuffix(e.text[:at.start], "$<")):
		e.manual(at, "this tests a version number of %s's, and %s's are different", e.from.language, e.to.language)
	case name == archVariable(e.from) && c.is("foreach", "list", "string"):
		e.manual(at, "`%s` holds names such as %s, so what is worked out from it needs another look", archVariable(e.to), e.to.defaultArch)
	case role == "include":
		e.defineForHost(c)
		fallthrough
	case role == "found":
		e.needPackage(c, e.to.cmake.toolkit)
	}
	e.replace(at, strings.Replace(found.written(e.to.column), "*", rest, 1))
}

// defineForHost lets C and C++ sources read the toolkit's headers, wherever their folder is added.
func (e *cmakeEditor) defineForHost(c *command) {
	scope := c.index("PUBLIC", "PRIVATE", "INTERFACE")
	switch {
	case e.to.hostDefine == "", c.is(textCommands...):
	case c.is("target_include_directories") && scope > 0:
		if e.once(c, "define of "+c.text(0)) {
			e.after = append(e.after, "target_compile_definitions("+e.at(c.arguments[0].outer)+" "+c.text(scope)+" "+e.to.hostDefine+")")
		}
	case e.once(c, "define"):
		e.after = append(e.after, "add_compile_definitions("+e.to.hostDefine+")")
	}
}

func (e *cmakeEditor) useRoot(c *command, at span) {
	e.replace(at, "${"+e.to.cmake.root+"}")
	e.mendSubfolder(e.file, at.end)
	if !c.is("elseif", "message") && e.once(c, "root") {
		e.before = append(e.before, e.to.cmake.findRoot)
	}
	if strings.HasPrefix(e.text[at.end:], "/include") {
		e.defineForHost(c)
	}
}

func (e *cmakeEditor) translateTarget(c *command, at span) {
	name := e.at(at)
	found := library(e.from.column+" target", name)
	namespace, _, _ := strings.Cut(name, "::")
	switch {
	case c.is("message"), e.targets[name]:
	case found != nil:
		if e.link(c, at, found); name == "hip::device" && !e.to.isHost {
			e.manual(at, "`%s` made C++ sources GPU code; give those that need it the LANGUAGE %s", name, e.to.language)
		}
	case strings.EqualFold(namespace, e.from.language), namespace == "roc" && e.from.isClang:
		e.manual(at, "%s has no library that stands in for `%s`", e.to.name, name)
	}
}

func (e *cmakeEditor) translateLibraryVariable(c *command, at span, name string) {
	found := libraryTable()[0]
	if name != "" {
		if found = library(e.from.column, name); found == nil {
			found = library(e.from.column, strings.ToLower(name))
		}
	}
	if found == nil {
		e.manual(at, "%s has no library that stands in for `%s`", e.to.name, e.at(at))
	} else if !c.is("message") {
		e.link(c, at, found)
	}
}

// link names a library by its target if it has one.
func (e *cmakeEditor) link(c *command, at span, found row) {
	if target := found.written(e.to.column + " target"); target != "" {
		e.replace(at, target)
		e.needPackage(c, found.written(e.to.column+" package"))
	} else if c.is("if", "elseif") {
		e.manual(at, "%s has no target that stands in for `%s`", e.to.name, e.at(at))
	} else {
		e.translateLibrary(e.file, at, found, "")
	}
}

// optionLists holds the commands that do nothing without items, and where their items start.
var optionLists = map[string]int{
	"target_compile_options": 1, "target_link_options": 1, "target_compile_definitions": 1,
	"add_compile_options": 0, "add_link_options": 0, "add_definitions": 0, "add_compile_definitions": 0,
}

// translateWords does the flags and libraries among a command's arguments.
func (e *cmakeEditor) translateWords(c *command) {
	variable, first := c.assignee()
	if c.is(textCommands...) || c.is("string", "list") && variable == "" || e.removed {
		return
	}
	if cache := c.index("CACHE"); cache > 0 {
		trimmed := *c
		trimmed.arguments = c.arguments[:cache]
		c = &trimmed
	}
	if start, isList := optionLists[c.name]; isList {
		first = start
	}
	inString := c.makesString() || e.inStrings[variable]
	isOption := !inString && (c.addsOptions() || e.inOptions[variable])
	listed := e.listWords(c, first, inString)
	words := make([]word, len(listed))
	for i, w := range listed {
		w.forGPU = e.guardsGPU(w.condition) || w.condition == "" && (e.holdsGPUFlags(variable) || e.macro(c) != "")
		if w.forGPU = w.forGPU && !e.isShared(variable); isOption {
			w.pair = pairFormat(c.arguments[w.argument], w)
		}
		listed[i], words[i] = w, w.word
	}
	changes, removals := len(e.changes), len(e.removals)
	for i, w := range listed {
		if i == 0 || !isSideFlag(e.at(listed[i-1].span)) && e.at(listed[i-1].span) != "-Xcompiler" || w.forGPU {
			e.keepSides(c.arguments[w.argument], w, isOption && !e.isShared(variable))
		}
	}
	for _, g := range e.findFlags(e.file, words) {
		if e.removeLanguagePrefix(g) {
			continue
		}
		switch g.role() {
		case "debug":
			e.translateFlag(e.file, g)
			e.debugKernels(variable)
		case "arch":
			e.drop(g.words)
		case "rdc":
			if e.drop(g.words); strings.HasPrefix(c.name, "target_") {
				e.addRDC(c, c.arguments[:1], "")
			} else {
				e.addRDC(c, nil, "")
			}
		default:
			e.translateFlag(e.file, g)
		}
	}
	isLinkList := strings.HasSuffix(c.name, "link_libraries") || strings.Contains(strings.ToUpper(variable), "LIB")
	for i, w := range listed {
		name, isFlag := strings.CutPrefix(e.at(w.span), "-l")
		switch found := library(e.from.column, name); {
		case name == e.from.hostDefine && strings.HasSuffix(c.name, "definitions"):
			e.remove(w.span)
		case found == nil, e.targets[name], i == 0 && c.is("target_link_libraries", "find_library"):
		case isLinkList && !inString && !strings.Contains(c.arguments[w.argument].text, " "):
			e.link(c, w.span, found)
		case isFlag:
			e.translateLinkFlag(e.file, w.word)
		case c.is("find_library") && !slices.ContainsFunc(c.arguments[:w.argument], func(a argument) bool { return a.text == "PATH_SUFFIXES" }):
			e.translateLibrary(e.file, w.span, found, "")
		}
	}
	e.quoteSplit(c, e.changes[changes:], inString)
	e.removeEmptied(c, listed, removals)
}

// quoteSplit quotes the generator expressions and the parts of a string that have come to hold several words, which would split them.
func (e *cmakeEditor) quoteSplit(c *command, changes []change, inString bool) {
	for _, a := range c.arguments {
		splits := ";"
		if inString || strings.HasPrefix(a.text, "$<") {
			splits = "; "
		}
		if !a.isQuoted() && isBalanced(a.text) && slices.ContainsFunc(changes, func(made change) bool { return a.holds(made.span) && strings.ContainsAny(made.text, splits) }) {
			e.insert(a.start, `"`)
			e.insert(a.end, `"`)
		}
	}
}

func isBalanced(text string) bool { return strings.Count(text, "$<") == strings.Count(text, ">") }

// removeEmptied removes the arguments, and then the command, that the removals from an index on leave with nothing to say.
func (e *cmakeEditor) removeEmptied(c *command, words []listWord, since int) {
	gone := slices.Clone(e.removals[since:])
	if len(gone) == 0 {
		return
	}
	variable, _ := c.assignee()
	stays, emptied := map[int]bool{}, map[int]bool{}
	_, isIdle := optionLists[c.name]
	isIdle = isIdle || variable != "" && (c.index("APPEND", "PREPEND") == 0 || e.at(words[0].span) == "${"+variable+"}")
	for _, w := range words {
		text := e.at(w.span)
		if slices.Contains(gone, w.span) {
			emptied[w.argument] = true
		} else if stays[w.argument] = true; text != "${"+variable+"}" && !slices.Contains([]string{"PUBLIC", "PRIVATE", "INTERFACE"}, text) {
			isIdle = false
		}
	}
	e.removed = isIdle
	for i, a := range c.arguments {
		switch {
		case !emptied[i] || stays[i] || !isBalanced(a.text):
		case strings.HasSuffix(c.name, "_properties"):
			e.removals = slices.DeleteFunc(e.removals, a.holds)
			e.replace(a.outer, `""`)
		case !c.is("set") || len(c.arguments) > 2 || !a.isQuoted():
			e.remove(a.outer)
		}
	}
}
