package cudahip

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/headers/support"
	"github.com/kernport/kernport/internal/names"
	"github.com/kernport/kernport/rules/internal/cudahip/versions"
)

// Explain describes a name or header of CUDA or HIP, in paragraphs. It returns nil for anything else.
func Explain(name string) []string {
	if paragraphs := slices.Concat(explainName(name), explainHeader(name), explainMacro(name)); len(paragraphs) > 0 {
		return paragraphs
	}
	return explainWord(name)
}

func explainName(name string) (paragraphs []string) {
	shimmed := map[ast.Dialect]bool{}
	for _, shim := range support.Shims(name) {
		text := fmt.Sprintf("Towards %s, %s is %s from %s/%s", shim.Target, name, shim.Spelling, support.Folder, shim.Header)
		if shim.Until != 0 {
			text += fmt.Sprintf(", which %s %s and later do not need", shim.Target, shim.Until)
		}
		shimmed[shim.Target] = true
		paragraphs = append(paragraphs, strings.TrimSpace(text+". "+shim.Caveat))
	}
	var rows []names.Name
	if row, ok := names.FromCUDA(name); ok && !shimmed[ast.HIP] {
		rows = append(rows, row)
	}
	if row, ok := names.Field(name); ok {
		rows = append(rows, row)
	}
	for _, row := range names.FromHIP(name) {
		if !slices.Contains(rows, row) && !shimmed[ast.CUDA] && row.CUDA != name {
			rows = append(rows, row)
		}
	}
	for _, row := range rows {
		paragraphs = append(paragraphs, describe(row))
	}
	if operation, isBlock := strings.CutSuffix(name, "_block"); isBlock && slices.Contains(atomicOperations, operation) {
		return []string{"Towards HIP, " + name + " widens to " + operation + ", which has device scope."}
	}
	return paragraphs
}

func describe(row names.Name) string {
	switch {
	case row.HIP == "":
		return fmt.Sprintf("CUDA's %s (%s) has no HIP equivalent.", row.CUDA, row.Library)
	case row.CUDA == "":
		return fmt.Sprintf("HIP's %s (%s) has no CUDA equivalent.", row.HIP, row.Library)
	}
	text := fmt.Sprintf("CUDA's %s (%s) is HIP's %s.", row.CUDA, row.Library, row.HIP)
	if row.SinceHIP != 0 {
		text += fmt.Sprintf(" HIP has it from %s.", row.SinceHIP)
	}
	if row.SinceCUDA != 0 {
		text += fmt.Sprintf(" CUDA has it from %s.", row.SinceCUDA)
	}
	if row.RemovedCUDA != 0 {
		text += fmt.Sprintf(" CUDA %s removed it.", row.RemovedCUDA)
	}
	return strings.TrimSpace(text + " " + row.Caveat)
}

func explainHeader(path string) []string {
	h, ok := names.HeaderFromCUDA(path)
	if !ok {
		h, ok = names.HeaderFromHIP(path)
	}
	switch {
	case !ok:
		return nil
	case support.StandIn(path) != "":
		return []string{"Towards HIP, " + support.Folder + "/" + support.StandIn(path) + " stands in for " + path + "."}
	case h.Dropped:
		return []string{path + " is dropped: the runtime's header declares what it did."}
	}
	return []string{describe(names.Name{CUDA: h.CUDA, HIP: h.HIP, Library: h.Library, SinceHIP: h.SinceHIP, SinceCUDA: h.SinceCUDA, Caveat: h.Caveat})}
}

func explainMacro(name string) []string {
	if spelling := names.HIPMacros[name]; spelling == "(" {
		return []string{"Towards CUDA, " + name + " is written out; see the rule " + launchMacros.Name + "."}
	} else if spelling != "" {
		return []string{"HIP's " + name + " is CUDA's " + spelling + "."}
	}
	m, known := names.VendorMacro(name)
	if !known {
		return nil
	}
	text := fmt.Sprintf("Only %s defines %s.", m.Vendor, name)
	if m.Counterpart != "" {
		text += " A test of whether it is defined becomes one of " + m.Counterpart + "."
	}
	if m.Number != "" {
		text += " Its value becomes " + m.Number + ", which stands for " + versions.Claim(m) + "."
	}
	return []string{text}
}

// namespaceNotes is by the start of a qualified name, longest first.
var namespaceNotes = [][2]string{
	{"thrust::cuda thrust::hip thrust::system", "CUDA's thrust::cuda is HIP's thrust::hip."},
	{"thrust", "Thrust keeps its names in HIP, where rocThrust provides them."},
	{"cub hipcub", "CUDA's namespace cub is HIP's hipcub. The names in it stay as they are."},
	{"cooperative_groups cg", "Towards HIP, cooperative_groups is kernport::cooperative_groups, which keeps tiles of up to 32 lanes."},
	{"cuda::std", "Towards HIP, cuda::std is std, except for the parts that cannot run on a device."},
	{"nvcuda wmma", "Towards HIP and OpenCL, nvcuda::wmma keeps its names, and comes from a support header that uses plain arithmetic."},
	{"nvtx3", "This namespace of CUDA's has no HIP equivalent."},
	{"cuda", "Of libcu++'s namespace cuda, the atomics, barriers, pipelines and memcpy_async are translated. The rest has no HIP equivalent."},
	{"rocprim rocwmma", "This namespace of HIP's has no CUDA equivalent."},
}

var sharedWords = strings.Fields("__noinline__ __restrict__ blockDim gridDim __syncthreads __threadfence " +
	"__threadfence_block __threadfence_system")

// explainWord covers namespaces, and the words of the language itself.
func explainWord(name string) []string {
	for _, note := range namespaceNotes {
		for prefix := range strings.FieldsSeq(note[0]) {
			if name == prefix || strings.HasPrefix(name, prefix+"::") {
				return []string{note[1]}
			}
		}
	}
	_, isVector := dialect.VectorType(strings.TrimPrefix(name, "make_"), ast.CUDA)
	switch {
	case name == "min" || name == "max":
		return []string{minMax.About().Describe()}
	case name == "__launch_bounds__" || name == "__maxnreg__":
		return []string{launchBounds.About().Describe()}
	case slices.Contains(missingGroups, name), name == "__cluster_dims__":
		return []string{"CUDA's " + name + " has no HIP equivalent."}
	case isVector, slices.Contains(names.DeviceWords, name), slices.Contains(sharedWords, name), slices.Contains(atomicOperations, name):
		return []string{name + " is the same in CUDA and HIP."}
	}
	return nil
}
