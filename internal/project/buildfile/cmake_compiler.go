package buildfile

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/report"
)

// commandKeywords end a command line in add_custom_command, add_custom_target and execute_process.
var commandKeywords = strings.Fields(`COMMAND OUTPUT DEPENDS MAIN_DEPENDENCY IMPLICIT_DEPENDS DEPFILE BYPRODUCTS SOURCES COMMENT VERBATIM APPEND
	USES_TERMINAL COMMAND_EXPAND_LISTS JOB_POOL WORKING_DIRECTORY TARGET PRE_BUILD PRE_LINK POST_BUILD TIMEOUT RESULT_VARIABLE RESULTS_VARIABLE
	OUTPUT_VARIABLE ERROR_VARIABLE INPUT_FILE OUTPUT_FILE ERROR_FILE OUTPUT_QUIET ERROR_QUIET COMMAND_ECHO OUTPUT_STRIP_TRAILING_WHITESPACE
	ERROR_STRIP_TRAILING_WHITESPACE ENCODING ECHO_OUTPUT_VARIABLE ECHO_ERROR_VARIABLE COMMAND_ERROR_IS_FATAL`)

func (c *command) runsPrograms() bool {
	return c.is("add_custom_command", "add_custom_target", "execute_process", "add_test")
}

// commandLines returns the arguments of each COMMAND.
func (c *command) commandLines() (lines [][]argument) {
	for i, a := range c.arguments {
		if a.text != "COMMAND" || !c.runsPrograms() {
			continue
		}
		line := c.arguments[i+1:]
		if end := slices.IndexFunc(line, func(a argument) bool { return slices.Contains(commandKeywords, a.text) }); end >= 0 {
			line = line[:end]
		}
		if len(line) > 0 {
			lines = append(lines, line)
		}
	}
	return lines
}

// isCompiler reports whether an argument names the source's GPU compiler.
func (k *cmakeFacts) isCompiler(text string) bool {
	name := cmakeReferent(text)
	return isProgram(text, k.from) || k.compilers[name] || name == "CMAKE_"+k.from.language+"_COMPILER" ||
		strings.HasSuffix(name, strings.ToUpper(k.from.compiler)+"_EXECUTABLE")
}

// compilerRuns returns the command lines that run the compiler by hand, from the compiler on.
func (k *cmakeFacts) compilerRuns(c *command) (runs [][]argument) {
	for _, line := range c.commandLines() {
		if i := slices.IndexFunc(line, func(a argument) bool { return k.isCompiler(a.text) }); i >= 0 && i+1 < len(line) &&
			!k.asksVersion(line) && line[0].text != "which" && !slices.ContainsFunc(line[:i], func(a argument) bool { return a.text == "echo" }) {
			runs = append(runs, line[i:])
		}
	}
	return runs
}

// translateCompilerRuns makes such commands run hipcc, for the build's architectures.
func (e *cmakeEditor) translateCompilerRuns(c *command) {
	for _, run := range e.compilerRuns(c) {
		compiler := run[0]
		if !e.to.isClang {
			e.unported(compiler.span, "the compiler is run by hand here, so its name and flags need porting")
			continue
		}
		if isProgram(compiler.text, e.from) {
			e.replace(compiler.span, "${"+e.to.cmake.compiler+"}")
			e.needPackage(c, e.to.cmake.toolkit)
		}
		e.before = append(e.before, e.defaultArch(c)...)
		e.before = append(e.before, `string(REPLACE ";" "," gpu_architectures "${`+archVariable(e.to)+`}")`)
		e.insert(compiler.outer.end, " --offload-arch=${gpu_architectures} "+e.to.standard)
		var words []word
		for _, w := range e.listWords(&command{arguments: run}, 1, false) {
			w.forGPU = true
			words = append(words, w.word)
		}
		hasOutput := slices.ContainsFunc(run, func(a argument) bool { return a.text == "-o" || strings.HasPrefix(a.text, "--output-file") })
		for _, g := range e.findFlags(e.file, words) {
			switch {
			case g.role() == "arch":
				e.drop(g.words)
			case g.role() == "device link":
				e.unported(g.whole(), "CMake links HIP's device code by itself; give the sources to a target, with -fgpu-rdc")
			case g.role() == "module" && !hasOutput:
				e.unported(g.whole(), "%s gives its output another name than `%s` did; name it with -o", e.to.compiler, e.at(g.whole()))
				fallthrough
			default:
				e.translateFlag(e.file, g)
			}
		}
	}
}

// compileThrustUnits gives the GPU's language to the C++ units that need its compiler, after the first target of their folder.
func (e *cmakeEditor) compileThrustUnits(c *command) {
	name := cmp.Or(moduleMacros[e.macro(c)], c.name)
	if name != "add_executable" && name != "add_library" || c.index("INTERFACE", "IMPORTED", "ALIAS") >= 0 || !e.usesLanguage || !isListsFile(e.path) {
		return
	}
	units := e.thrustUnitsUnder(path.Dir(e.path))
	if units == nil || !e.once(c, "units with Thrust") {
		return
	}
	e.warn(report.BuildFlag, c.nameSpan, "only HIP's compiler reads rocThrust, so %s, which includes it, gets HIP's flags and not those for C++", someOf(units))
	e.advise("if it needs flags or definitions that are set for C++ alone, set them for HIP too")
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "$", `\$`, ";", `\;`)
	for i, unit := range units {
		units[i] = `"` + escape.Replace(unit) + `"`
	}
	e.after = append(e.after, guarded("CMAKE_HIP_COMPILER_LOADED", []string{"set_source_files_properties(" + strings.Join(units, " ") + " PROPERTIES LANGUAGE HIP)"})...)
}

// someOf names the first of some files, and counts the rest.
func someOf(files []string) string {
	if len(files) == 1 {
		return "`" + files[0] + "`"
	}
	return fmt.Sprintf("`%s` (and %d more)", files[0], len(files)-1)
}
