package buildfile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/internal/report"
)

func archVariable(t *toolchain) string { return "CMAKE_" + t.language + "_ARCHITECTURES" }

func (e *cmakeEditor) archList(at span) string {
	var names []string
	for _, arch := range e.arch {
		names = append(names, strings.TrimPrefix(arch, e.to.cmake.archPrefix))
	}
	if e.archIsGuess {
		e.warn(report.BuildArch, at, "this builds for %s unless cmake is given -D%s=...", e.arch[0], archVariable(e.to))
	}
	return strings.Join(names, " ")
}

// defaultArch must come before the language is enabled, since that picks an architecture if none is set.
func (e *cmakeEditor) defaultArch(c *command) []string {
	if e.to.isHost || !e.once(c, "arch") {
		return nil
	}
	variable := archVariable(e.to)
	return []string{"if(NOT DEFINED " + variable + ")", "  set(" + variable + " " + e.archList(c.nameSpan) + ")", "endif()"}
}

// translateSetting does the commands that set one of the toolchain's variables, and reports whether it is done.
func (e *cmakeEditor) translateSetting(c *command) bool {
	variable, first := c.assignee()
	if c.is("find_path", "option") || c.is("find_program") && strings.HasPrefix(c.text(0), "CMAKE_") {
		variable = c.text(0)
	}
	found, _ := lookUp(cmakeTable(), e.from.column, variable)
	switch {
	case variable == archVariable(e.from) && e.to.isHost:
		e.removeArch(c)
	case variable == archVariable(e.from):
		e.setArch(c, first)
	case slices.Contains(e.from.cmake.rdcNames, variable):
		value := c.text(1)
		if c.is("option") {
			value = c.text(2)
		}
		if e.removed = true; isTrue(value) || strings.Contains(value, "$") {
			e.addRDC(c, nil, value)
		}
	case slices.Contains(e.from.cmake.rootAliases, variable):
		e.removed, e.before = true, []string{e.to.cmake.findRoot}
		e.once(c, "root")
	case variable == "CMAKE_"+e.from.language+"_COMPILER",
		strings.HasSuffix(variable, "_COMPILER") && isProgram(c.text(1), e.from):
		e.removed = true
		if variable != "CMAKE_"+e.from.language+"_COMPILER" && !e.to.isHost {
			e.unported(c.nameSpan, "%s no longer compiles this language; enable %s, and give its sources that LANGUAGE", e.from.compiler, e.to.language)
		}
	case found["role"] == "implied", c.is("include") && strings.Contains(c.text(0), "FindCUDA/select_compute_arch") && !e.from.isClang:
		e.removed = true
	default:
		return false
	}
	return true
}

// setArch keeps a setting that the user can override, and turns any other into the one default.
func (e *cmakeEditor) setArch(c *command, first int) {
	end := len(c.arguments)
	if cache := c.index("CACHE", "PARENT_SCOPE"); cache >= 0 {
		end = cache
	}
	guard := slices.IndexFunc(c.blocks, func(b *command) bool { return b.index(archVariable(e.from)) >= 0 })
	if !c.is("set") || guard < 0 || first >= end {
		if e.removed = true; c.is("set") && len(c.blocks) == 0 && len(e.provided["language"]) == 0 && isListsFile(e.path) && e.firstUse != nil {
			e.before = e.defaultArch(c)
		}
		return
	}
	e.replace(c.arguments[0].span, archVariable(e.to))
	values := span{c.arguments[first].outer.start, c.arguments[end-1].outer.end}
	e.replace(values, e.archList(values))
	if len(c.blocks) == 1 && len(e.provided["language"]) == 0 {
		e.once(c.blocks[0], "arch")
	}
}

// addRDC turns relocatable device code on for some targets, or else for the folder.
func (e *cmakeEditor) addRDC(c *command, targets []argument, condition string) {
	if e.to.isHost {
		return
	}
	var lines []string
	if targets == nil && e.once(c, "rdc") {
		lines = e.to.cmake.folderRDC
	}
	for _, target := range targets {
		if e.once(c, "rdc of "+target.text) {
			if e.archives[target.text] && e.to.isClang && e.oldestHIP == release.OldestHIP {
				e.manual(target.span, "HIP 5.2 links no relocatable device code out of a static library; for that release, make `%s` an OBJECT library", target.text)
			}
			for _, line := range e.to.cmake.targetRDC {
				lines = append(lines, fmt.Sprintf(line, e.at(target.outer)))
			}
		}
	}
	if strings.Contains(condition, "$") && lines != nil {
		lines = guarded(condition, lines)
	}
	e.after = append(e.after, lines...)
}

func guarded(condition string, lines []string) []string {
	all := []string{"if(" + condition + ")"}
	for _, line := range lines {
		all = append(all, "  "+line)
	}
	return append(all, "endif()")
}

// translateLanguage renames the language where it is an argument.
func (e *cmakeEditor) translateLanguage(c *command) {
	variable, _ := c.assignee()
	enables := false
	for i, a := range c.arguments {
		isList := c.listsLanguageAt(i)
		if m := cmakeReference().FindStringSubmatch(a.text); isList && m != nil && e.languages[m[2]] {
			enables = true
		}
		if strings.EqualFold(a.text, e.from.language) && isList || a.text == e.from.language && (e.languages[variable] || e.listsLanguages[c] ||
			i == 0 && strings.HasPrefix(c.name, "check_") || strings.HasSuffix(c.text(i-1), "LANGUAGE") || c.text(i+1) == "IN_LIST") {
			enables = enables || isList
			// HIP's package needs C++, and so do the sources that hipcc compiled as C++.
			if e.to.isHost && c.index("CXX") >= 0 && (isList || e.languages[variable] || e.listsLanguages[c]) {
				e.remove(a.outer)
			} else if c.is("project") && !e.to.isHost && c.index("CXX") < 0 && !strings.Contains(e.at(c.span), "$") {
				e.insert(a.outer.start, "CXX ")
			}
			e.replace(a.span, e.to.language)
		}
		if a.text == e.from.cmake.compilerID && strings.Contains(c.text(i-2), "CMAKE_"+e.from.language+"_COMPILER_ID") {
			e.replace(a.span, e.to.cmake.compilerID)
		}
	}
	if enables && e.to.isHost {
		e.after = append(e.after, e.hostSetup(c)...)
	} else if enables {
		e.before, e.after = append(e.before, e.languageDefaults(c)...), append(e.after, e.optimiseKernels(c)...)
	}
	if enables {
		e.after = append(e.after, e.setKeptVariables("CMAKE_")...)
	} else if c.is("project") {
		e.enableForSubfolders(c)
		if e.to.isClang && e.enablesAfterTarget() {
			e.after = slices.Concat(e.after, e.languageDefaults(c), e.optimiseKernels(c))
		}
	}
}

// enablesAfterTarget reports whether the file makes a target before the language is on. A target takes its defaults when it is made.
func (e *cmakeEditor) enablesAfterTarget() bool {
	first := slices.IndexFunc(e.commands, func(c *command) bool {
		return c.is("add_library", "add_executable") && c.index("INTERFACE", "IMPORTED") < 0
	})
	enables := slices.IndexFunc(e.commands, func(c *command) bool {
		return c.is("enable_language", "project") && c.index(e.from.language) >= 0 ||
			c.is("include") && e.enablers[strings.TrimSuffix(path.Base(c.text(0)), ".cmake")]
	})
	return first >= 0 && enables > first
}

// raiseStandard gives GPU code the C++ that the target's libraries need.
func (e *cmakeEditor) raiseStandard(c *command) {
	for i, a := range c.arguments {
		if strings.HasPrefix(c.name, "set") && strings.TrimPrefix(c.text(i-1), "CMAKE_") == e.from.language+"_STANDARD" && e.isTooOld(a.text) {
			e.replace(a.span, strings.TrimPrefix(e.to.standard, "-std=c++"))
		}
	}
}

// isTooOld is raisesStandard for a flag or number that may be in a variable.
func (k *cmakeFacts) isTooOld(text string) bool {
	return k.raisesStandard(text) || strings.Contains(text, "${") && k.hasOldStandard && k.raisesStandard("11")
}

func (e *cmakeEditor) languageDefaults(c *command) []string {
	lines := e.defaultArch(c)
	if e.once(c, "language") && !e.hasStandard && e.to.standard != "" {
		lines = append(lines, "set(CMAKE_"+e.to.language+"_STANDARD "+strings.TrimPrefix(e.to.standard, "-std=c++")+")")
	}
	return lines
}

// translatePackage does the commands that find the toolkit or one of its libraries, and reports whether it is done.
func (e *cmakeEditor) translatePackage(c *command) bool {
	if c.is("include") && strings.EqualFold(c.text(0), "Find"+e.from.cmake.module) {
		e.replace(c.nameSpan, "find_package")
	} else if !c.is("find_package", "find_dependency") {
		return false
	}
	name := strings.TrimPrefix(c.text(0), "Find")
	target := e.to.cmake.toolkit
	if !isToolkit(name, e.from) {
		found := library(e.from.column+" package", name)
		if found == nil {
			return e.translateOtherPackage(c, name)
		}
		target = found.written(e.to.column + " package")
	}
	if target == "" {
		e.lacksPackage(c, name)
		return true
	}
	var variables []string
	if isToolkit(name, e.from) {
		variables = e.setKeptVariables(name + "_")
	}
	if !e.once(c, "package "+target) && (!isToolkit(name, e.from) || e.to.isHost) {
		e.removed, e.after = true, variables
		return true
	}
	kept := target
	for _, a := range c.arguments[1:] {
		if a.text == "REQUIRED" || a.text == "QUIET" {
			kept += " " + a.text
		}
	}
	e.replace(span{c.arguments[0].outer.start, c.arguments[len(c.arguments)-1].outer.end}, kept+e.to.cmake.hints)
	var lines []string
	switch {
	case c.is("find_dependency"):
	case e.to.isHost:
		lines = e.hostSetup(c)
	case strings.EqualFold(name, e.from.cmake.module) && e.usesMacros && !e.isFoundAgain(c):
		// The macros compile GPU sources with no language enabled, and link the runtime.
		lines = append(e.languageDefaults(c), "enable_language("+e.to.language+")", "link_libraries("+libraryTable()[0].written(e.to.column+" target")+")")
		lines = append(lines, e.optimiseKernels(c)...)
	}
	lines = append(lines, variables...)
	if e.after = lines; lines != nil && c.index("REQUIRED") < 0 {
		e.after = guarded(target+"_FOUND", lines)
	}
	return true
}

// isFoundAgain reports whether a function finds the toolkit after the project has. No language may be enabled in there.
func (e *cmakeEditor) isFoundAgain(c *command) bool {
	return len(e.findsToolkit) > 0 && slices.ContainsFunc(c.blocks, func(b *command) bool { return b.is("function") })
}

// portedPackages gives the target's packages for header libraries that keep their include paths.
var portedPackages = map[string]string{"thrust": "rocthrust", "cub": "hipcub"}

// translateOtherPackage does a package that is no part of the tables, and reports whether it is done.
func (e *cmakeEditor) translateOtherPackage(c *command, name string) bool {
	lower := strings.ToLower(name)
	found := library(e.from.column, lower)
	switch {
	case found == nil && !slices.Contains(e.from.cmake.ownPackages, lower):
	case e.modules[lower] && (found.written(e.to.column) != "" || portedPackages[lower] != "" && e.to.isClang):
		// The project's own module is translated too.
	default:
		e.lacksPackage(c, name)
	}
	return false
}

func (e *cmakeEditor) lacksPackage(c *command, name string) {
	say := e.manual
	if c.index("REQUIRED") > 0 {
		say = e.unported
	}
	say(c.arguments[0].span, "the package `%s` is for %s", name, e.from.language)
	e.advise("leave out the targets that need it, or port them to another library")
}

// needPackage finds a package before the command that uses it, unless that has been done.
func (e *cmakeEditor) needPackage(c *command, name string) {
	for folder := path.Dir(e.path); name == e.to.cmake.toolkit && (folder != path.Dir(folder) || !isListsFile(e.path)); {
		if folder = path.Dir(folder); e.findsToolkit[folder] {
			return
		} else if folder == path.Dir(folder) {
			break
		}
	}
	if name == e.to.cmake.toolkit && len(e.provided["package "+name]) > 0 || c.is("message", "else", "endif") {
		return
	}
	switch {
	case name == "":
	case c.is("if", "elseif"):
		if name != e.to.cmake.toolkit && e.once(c, "optional package "+name) {
			e.before = append(e.before, "find_package("+name+" QUIET"+e.to.cmake.hints+")")
		}
	case e.once(c, "package "+name):
		e.before = append(e.before, "find_package("+name+" REQUIRED"+e.to.cmake.hints+")")
	}
}

// translateProperties does the properties whose values change, or that go.
func (e *cmakeEditor) translateProperties(c *command) {
	if i := c.index(e.from.cmake.rdcNames...); i > 0 && c.is("set", "list") && i+1 < len(c.arguments) {
		// The targets that get a list of properties are not in view, so the whole folder has this one.
		if e.remove(span{c.arguments[i].outer.start, c.arguments[i+1].outer.end}); isTrue(c.text(i + 1)) {
			e.addRDC(c, nil, "")
		}
	}
	keyword := c.index("PROPERTIES", "PROPERTY")
	if !c.is("set_target_properties", "set_property", "set_source_files_properties") || keyword < 1 {
		return
	}
	targets, pairs, removed := c.arguments[:keyword], 0, 0
	if c.is("set_property") {
		targets = slices.DeleteFunc(slices.Clone(targets[1:]), func(a argument) bool { return strings.HasPrefix(a.text, "APPEND") })
	}
	for i := keyword + 1; i+1 < len(c.arguments); i += 2 {
		name, last := c.arguments[i], i+1
		if c.is("set_property") {
			last = len(c.arguments) - 1
		}
		value := span{c.arguments[i+1].outer.start, c.arguments[last].outer.end}
		found, _ := lookUp(cmakeTable(), e.from.column, name.text)
		isArch := name.text == e.from.language+"_ARCHITECTURES"
		switch isRDC := slices.Contains(e.from.cmake.rdcNames, name.text); {
		case isArch && !e.to.isHost:
			e.replace(value, `"${`+archVariable(e.to)+`}"`)
		case slices.Contains(e.from.cmake.formatNames, name.text) && (isTrue(c.text(i+1)) || c.text(i+1) == "OBJ"):
			e.replace(span{name.outer.start, value.end}, "LANGUAGE "+e.to.language)
		case found["role"] == "module" && e.to.isClang:
			if removed++; isTrue(c.text(i + 1)) {
				e.buildModules(name, targets)
			}
			e.remove(name.outer)
			e.remove(value)
		case isArch, isRDC, found["role"] == "implied":
			if removed++; isRDC && len(targets) > 0 && (isTrue(c.text(i+1)) || strings.Contains(c.text(i+1), "$")) {
				e.addRDC(c, targets, c.text(i+1))
			}
			e.remove(name.outer)
			e.remove(value)
		}
		if pairs++; c.is("set_property") {
			break
		}
	}
	e.removed = pairs > 0 && removed == pairs
}
