package buildfile

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/report"
)

// moduleMacros holds the macros of FindCUDA and FindHIP, less their prefix, and the commands that replace them.
var moduleMacros = map[string]string{
	"add_executable": "add_executable", "add_library": "add_library", "include_directories": "include_directories",
	"add_cublas_to_target": "target_link_libraries", "add_cufft_to_target": "target_link_libraries", "select_nvcc_arch_flags": "set",
	"compile": wrapSources, "compile_ptx": wrapSources, "compile_fatbin": wrapSources, "compile_cubin": wrapSources, "wrap_srcs": wrapSources,
	"detect_installed_gpus": "set", "find_library_local_first": "find_library", "find_library_local_first_with_path_ext": "find_library",
	"compute_separable_compilation_object_file_name": "", "link_separable_compilation_objects": "",
}

// wrapSources is the function that tables/wrap_sources.cmake defines.
const wrapSources = "wrap_gpu_sources"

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
	switch {
	case c.is("cuda_build_clean_target") && !e.from.isClang:
		e.removed = true
		return
	case c.is("find_cuda_helper_libs") && !e.from.isClang:
		// Its variable is translated where it is used.
		e.removed = true
		return
	case name == "":
		return
	case replacement == "", replacement == wrapSources && !e.to.isClang:
		e.unported(c.nameSpan, "`%s` has no match in CMake's %s language; give the sources to a target", e.at(c.nameSpan), e.to.language)
		return
	}
	if e.at(c.nameSpan) == strings.ToUpper(c.name) {
		e.replace(c.nameSpan, strings.ToUpper(replacement))
	} else {
		e.replace(c.nameSpan, replacement)
	}
	switch first := c.arguments[0]; replacement {
	case "set":
		value := `""`
		if name == "detect_installed_gpus" {
			value = assumedCapability
		} else if readable := first.text + "_readable"; strings.Contains(e.text, readable) {
			e.after = append(e.after, "set("+readable+" ${"+archVariable(e.to)+"})")
		}
		e.replace(span{first.outer.end, c.end - 1}, " "+value)
	case "find_library":
		if found := library(e.from.column, c.text(1)); e.libraryName(found) != "" {
			e.replace(span{first.outer.end, c.end - 1}, " "+e.libraryName(found)+e.searchPaths("lib"))
		} else if len(c.arguments) > 1 {
			e.lacksLibrary(e.file, c.arguments[1].span)
		}
	case wrapSources:
		e.wrapSources(c, name)
	case "target_link_libraries":
		found := library(e.from.column, strings.Split(name, "_")[1])
		if found.written(e.to.column+" target") == "" {
			e.unported(c.nameSpan, "%s has no library that stands in for `%s`", e.to.name, found.written(e.from.column))
		}
		e.insert(first.outer.end, " "+found.written(e.to.column+" target"))
		e.needPackage(c, found.written(e.to.column+" package"))
	case "add_executable", "add_library":
		e.passModuleFlags(c)
		e.passConfigurationFlags(c)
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
	if lists != "" && e.isTooOld(lists) {
		lists += " " + e.to.standard
	}
	join := `string(JOIN " " gpu_flags` + lists
	options := c.index(e.from.cmake.moduleOptions...)
	switch {
	case options > 0:
		e.insert(c.arguments[options-1].outer.end, ")")
		if gap := (span{c.arguments[options-1].outer.end, c.arguments[options].outer.start}); !strings.Contains(e.at(gap), "#") {
			e.replace(gap, e.lineBreakAt(c))
		}
		e.replace(c.arguments[options].outer, join)
		e.checkOptionGroups(c.arguments[options+1:])
	case lists != "":
		e.after = append(e.after, join+")")
	default:
		return
	}
	e.after = append(e.after, fmt.Sprintf(`target_compile_options(%s PRIVATE "$<$<COMPILE_LANGUAGE:%s>:SHELL:${gpu_flags}>")`, e.at(c.arguments[0].outer), e.to.language))
}

var configurations = strings.Fields("DEBUG RELEASE MINSIZEREL RELWITHDEBINFO")

func (e *cmakeEditor) checkOptionGroups(options []argument) {
	for _, a := range options {
		if slices.Contains(e.from.cmake.moduleOptions, a.text) || slices.Contains(configurations, a.text) {
			e.unported(a.span, "the options after `%s` need a generator expression of their own", a.text)
		}
	}
}

// passConfigurationFlags gives a target the flags that the macro took from variables such as CUDA_NVCC_FLAGS_DEBUG.
func (e *cmakeEditor) passConfigurationFlags(c *command) {
	isComputed := false
	for name := range e.assigned {
		isComputed = isComputed || strings.HasPrefix(name, e.from.cmake.moduleFlags+"_$")
	}
	for _, name := range configurations {
		if isComputed || e.assigned[e.from.cmake.moduleFlags+"_"+name] {
			e.after = append(e.after, `string(JOIN " " gpu_flags ${`+e.to.cmake.moduleFlags+"_"+name+"})",
				fmt.Sprintf(`target_compile_options(%s PRIVATE "$<$<AND:$<COMPILE_LANGUAGE:%s>,$<CONFIG:%s>>:SHELL:${gpu_flags}>")`, e.at(c.arguments[0].outer), e.to.language, name))
		}
	}
}

// wrapSources calls a function of our own in the place of a macro that compiles outside any target. Its files keep the macro's names.
func (e *cmakeEditor) wrapSources(c *command, macro string) {
	if e.once(c.outermost(), wrapSources) {
		text, _ := tableFiles.ReadFile("tables/wrap_sources.cmake") // it is embedded
		e.insertBefore(c.outermost(), strings.Split(string(text), "\n")...)
	}
	format := c.text(1)
	if macro != "wrap_srcs" {
		if format = strings.ToUpper(strings.TrimPrefix(macro, "compile_")); macro == "compile" {
			format = "OBJ"
		}
		e.insert(c.arguments[0].outer.start, c.name+" "+format+" ")
	}
	if format == "PTX" {
		e.warn(report.BuildFlag, c.nameSpan, "the files are binary now; hipModuleLoad takes them, but nothing may treat them as text")
		e.advise("if a later step embeds or reads them, make it take bytes with a length")
	}
	if options := c.index("OPTIONS"); options > 0 {
		e.checkOptionGroups(c.arguments[options+1:])
	}
}

// buildModules stands for a property that made some targets' objects PTX, cubin or fatbin files.
func (e *cmakeEditor) buildModules(property argument, targets []argument) {
	for _, target := range targets {
		e.after = append(e.after, "target_compile_options("+e.at(target.outer)+" PRIVATE --cuda-device-only)")
	}
	e.warn(report.BuildFlag, property.span, "the objects are now binary files for hipModuleLoad, whose names end in .o; take those from $<TARGET_OBJECTS>")
	e.advise("if a later step names .ptx files, or embeds them as text, change it to match")
}

// enableForSubfolders follows the tree's first project. The macros needed no language, so any folder could link a static
// library of theirs. Now the language must be enabled in all that do.
func (e *cmakeEditor) enableForSubfolders(c *command) {
	if !e.findsModuleBelow || !e.usesMacros || e.to.isHost || e.firstUse != nil || path.Dir(e.path) != "." || !e.macrosMakeArchives {
		return
	}
	e.after = slices.Concat(e.after, e.defaultArch(c), []string{"include(CheckLanguage)", "check_language(" + e.to.language + ")"},
		guarded("CMAKE_"+e.to.language+"_COMPILER", []string{"enable_language(" + e.to.language + ")"}))
}
