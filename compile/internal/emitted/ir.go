package emitted

import (
	"encoding/hex"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/kernport/kernport/internal/lazy"
)

const irSymbol = `@("[^"]*"|[\w$.]+)`

var (
	irFunction = lazy.Regexp(`^define ([^@]*)` + irSymbol + `\(.* !dbg (!\d+)`)
	irVariable = lazy.Regexp(`^` + irSymbol + ` = (.*), !dbg (!\d+)`)
	irMarked   = lazy.Regexp(irSymbol)
	irKernel   = lazy.Regexp(irSymbol + `, !"kernel"`)
	irField    = lazy.Regexp(`(\w+): (?:"([^"]*)"|([!\w]+))`)
	irEscape   = lazy.Regexp(`\\(\\|[0-9A-F]{2})`)
	// Templates and inline functions are emitted only for the sake of something else.
	irPrivate = lazy.Regexp(`^(internal|private|linkonce|linkonce_odr|available_externally) `)
)

// FromIR reads the LLVM assembly that clang writes for the device, with debug information.
func FromIR(text string) (all []Definition) {
	nodes := metadata{}
	marked, kernels := map[string]bool{}, map[string]bool{}
	var functions, variables [][]string
	for line := range strings.Lines(text) {
		switch {
		case strings.HasPrefix(line, "@llvm.global.annotations"):
			for _, match := range irMarked().FindAllStringSubmatch(line, -1) {
				marked[match[1]] = true
			}
		case line[0] == '@':
			variables = append(variables, irVariable().FindStringSubmatch(line))
		case line[0] == 'd':
			functions = append(functions, irFunction().FindStringSubmatch(line))
		case line[0] == '!':
			id, node, _ := strings.Cut(line, " = ")
			nodes[id] = node
			if strings.Contains(node, `!"kernel"`) {
				for _, match := range irKernel().FindAllStringSubmatch(node, -1) {
					kernels[match[1]] = true
				}
			}
		}
	}
	for _, f := range functions {
		switch {
		case f == nil:
		case kernels[f[2]] || strings.Contains(f[1], "amdgpu_kernel") || strings.Contains(f[1], "ptx_kernel"):
			all = append(all, nodes.definition(Kernel, f[3]))
		case !irPrivate().MatchString(f[1]):
			all = append(all, nodes.definition(Function, f[3]))
		}
	}
	for _, v := range variables {
		if v == nil || strings.Contains(v[2], "addrspace(3) ") {
			continue
		}
		id := nodes.field(v[3], "var")
		local := strings.Contains(nodes[nodes.field(id, "scope")], "DISubprogram")
		if !local && (marked[v[1]] || strings.Contains(v[2], "externally_initialized global")) {
			all = append(all, nodes.definition(Variable, id))
		}
	}
	return all
}

// metadata holds the text of each node by its number, as in "!12".
type metadata map[string]string

func (m metadata) field(id, name string) string {
	for _, match := range irField().FindAllStringSubmatch(m[id], -1) {
		if match[1] == name {
			return match[3] + irEscape().ReplaceAllStringFunc(match[2], func(escape string) string {
				if b, err := hex.DecodeString(escape[1:]); err == nil {
					return string(b)
				}
				return `\`
			})
		}
	}
	return ""
}

func (m metadata) definition(kind Kind, id string) Definition {
	file := m.field(id, "file")
	d := Definition{Kind: kind, Name: m.field(id, "name"), File: m.field(file, "filename")}
	if !filepath.IsAbs(d.File) {
		d.File = filepath.Join(m.field(file, "directory"), d.File)
	}
	d.Line, _ = strconv.Atoi(m.field(id, "line"))
	return d
}
