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
	if c.is("find_path") {
		variable = c.text(0)
	}
	found, _ := lookUp(cmakeTable(), e.from.column, variable)
	switch {
	case variable == archVariable(e.from) && e.to.isHost:
		e.removeArch(c)
	case variable == archVariable(e.from):
		e.setArch(c, first)
	case slices.Contains(e.from.cmake.rdcNames, variable):
		if e.removed = true; isTrue(c.text(1)) || strings.Contains(c.text(1), "$") {
			e.addRDC(c, nil, c.text(1))
		}
	case slices.Contains(e.from.cmake.rootAliases, variable):
		e.removed, e.before = true, []string{e.to.cmake.findRoot}
		e.once(c, "root")
	case variable == "CMAKE_"+e.from.language+"_COMPILER",
		strings.HasSuffix(variable, "_COMPILER") && isProgram(c.text(1), e.from):
		e.removed = true
		if variable != "CMAKE_"+e.from.language+"_COMPILER" && !e.to.isHost {
			e.manual(c.nameSpan, "%s no longer compiles this language; enable %s, and give its sources that LANGUAGE", e.from.compiler, e.to.language)
		}
	case found["role"] == "implied":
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
		if strings.EqualFold(a.text, e.from.language) && isList || a.text == e.from.language && (e.languages[variable] ||
			i == 0 && strings.HasPrefix(c.name, "check_") || strings.HasSuffix(c.text(i-1), "LANGUAGE") || c.text(i+1) == "IN_LIST") {
			enables = enables || isList
			// HIP's package needs C++, and so do the sources that hipcc compiled as C++.
			if e.to.isHost && c.index("CXX") >= 0 && (isList || e.languages[variable]) {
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
			if lower := strings.ToLower(name); library(e.from.column, lower) != nil || slices.Contains(e.from.cmake.ownPackages, lower) {
				e.manual(c.arguments[0].span, "the package `%s` is for %s", name, e.from.language)
			}
			return false
		}
		target = found.written(e.to.column + " package")
	}
	if target == "" {
		e.manual(c.arguments[0].span, "the package `%s` is for %s", name, e.from.language)
		return true
	}
	if !e.once(c, "package "+target) && (!isToolkit(name, e.from) || e.to.isHost) {
		e.removed = true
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
	case strings.EqualFold(name, e.from.cmake.module) && e.usesMacros:
		// The macros compile GPU sources with no language enabled, and link the runtime.
		lines = append(e.languageDefaults(c), "enable_language("+e.to.language+")", "link_libraries("+libraryTable()[0].written(e.to.column+" target")+")")
		lines = append(lines, e.optimiseKernels(c)...)
	}
	if e.after = lines; lines != nil && c.index("REQUIRED") < 0 {
		e.after = guarded(target+"_FOUND", lines)
	}
	return true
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
	if name == e.to.cmake.toolkit && len(e.provided["package "+name]) > 0 || c.is("if", "elseif", "message") {
		return
	}
	if name != "" && e.once(c, "package "+name) {
		e.before = append(e.before, "find_package("+name+" REQUIRED"+e.to.cmake.hints+")")
	}
}

// moduleMacros holds the macros of FindCUDA and FindHIP, less their prefix, and the commands that replace them.
var moduleMacros = map[string]string{
	"add_executable": "add_executable", "add_library": "add_library", "include_directories": "include_directories",
	"add_cublas_to_target": "target_link_libraries", "add_cufft_to_target": "target_link_libraries", "select_nvcc_arch_flags": "set",
	"compile": "", "compile_ptx": "", "compile_fatbin": "", "compile_cubin": "", "wrap_srcs": "", "build_clean_target": "",
	"compute_separable_compilation_object_file_name": "", "link_separable_compilation_objects": "", "detect_installed_gpus": "",
}

func (k *cmakeFacts) macro(c *command) string {
	name, hasPrefix := strings.CutPrefix(c.name, strings.ToLower(k.from.cmake.module)+"_")
	if _, known := moduleMacros[name]; hasPrefix && known && len(c.arguments) > 0 {
		return name
	}
	return ""
}

func (e *cmakeEditor) translateMacro(c *command) {
	name := e.macro(c)
	replacement := moduleMacros[name]
	if name == "" {
		return
	} else if replacement == "" {
		e.manual(c.nameSpan, "`%s` has no match in CMake's %s language; give the sources to a target", e.at(c.nameSpan), e.to.language)
		return
	}
	if e.at(c.nameSpan) == strings.ToUpper(c.name) {
		e.replace(c.nameSpan, strings.ToUpper(replacement))
	} else {
		e.replace(c.nameSpan, replacement)
	}
	switch first := c.arguments[0]; replacement {
	case "set":
		e.replace(span{first.outer.end, c.end - 1}, ` ""`)
	case "target_link_libraries":
		found := library(e.from.column, strings.Split(name, "_")[1])
		if found.written(e.to.column+" target") == "" {
			e.manual(c.nameSpan, "%s has no library that stands in for `%s`", e.to.name, found.written(e.from.column))
		}
		e.insert(first.outer.end, " "+found.written(e.to.column+" target"))
		e.needPackage(c, found.written(e.to.column+" package"))
	case "add_executable", "add_library":
		e.passModuleFlags(c)
	}
}

// passModuleFlags gives a target the flags that the macro would have: a list, or a string, or a mixture.
func (e *cmakeEditor) passModuleFlags(c *command) {
	var lists string
	if !e.keepsFlags && !e.to.isHost {
		lists += " ${" + e.prefixedCopy("CMAKE_CXX_FLAGS", word{}) + "}"
	}
	if e.assigned[e.from.cmake.moduleFlags] {
		lists += " ${" + e.to.cmake.moduleFlags + "}"
	}
	join := `string(JOIN " " gpu_flags` + lists
	options := c.index(e.from.cmake.moduleOptions...)
	switch {
	case options > 0:
		left := e.text[e.lineStart(c.start):c.start]
		e.insert(c.arguments[options-1].outer.end, ")")
		if gap := (span{c.arguments[options-1].outer.end, c.arguments[options].outer.start}); !strings.Contains(e.at(gap), "#") {
			e.replace(gap, "\n"+left[:len(left)-len(strings.TrimLeft(left, blanks))])
		}
		e.replace(c.arguments[options].outer, join)
		for _, a := range c.arguments[options+1:] {
			if slices.Contains(e.from.cmake.moduleOptions, a.text) || slices.Contains([]string{"DEBUG", "RELEASE", "MINSIZEREL", "RELWITHDEBINFO"}, a.text) {
				e.manual(a.span, "the options after `%s` need a generator expression of their own", a.text)
			}
		}
	case lists != "":
		e.after = append(e.after, join+")")
	default:
		return
	}
	e.after = append(e.after, fmt.Sprintf(`target_compile_options(%s PRIVATE "$<$<COMPILE_LANGUAGE:%s>:SHELL:${gpu_flags}>")`, e.at(c.arguments[0].outer), e.to.language))
}

// translateProperties does the properties whose values change, or that go.
func (e *cmakeEditor) translateProperties(c *command) {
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
