package names

import (
	_ "embed"
	"iter"
	"slices"
	"strings"
	"sync"

	"github.com/kernport/kernport/internal/release"
)

// A Kind is what a name declares.
type Kind uint8

// The kinds. Other is for function-like macros, members, and names whose kind is not known.
const (
	Other Kind = iota
	Function
	Type
	Constant
)

var kinds = map[string]Kind{"other": Other, "function": Function, "type": Type, "constant": Constant}

// A Name is one entity's name in CUDA and in HIP.
type Name struct {
	CUDA, HIP string // "" when that side has none
	Library   string

	SinceHIP, SinceCUDA release.Version // 0 if in every supported release
	RemovedCUDA         release.Version // 0 if still there

	Kind   Kind
	Caveat string // one sentence, when the pair builds but differs in meaning
	// CaveatUntil is the first HIP release that the caveat is not true of, or 0.
	CaveatUntil release.Version
	// Advice says what to do about the caveat.
	Advice string
}

// Strings, unlike the files of an embed.FS, are read without a copy.
var (
	//go:embed tables/api/core.tsv
	coreTable string
	//go:embed tables/api/blas.tsv
	blasTable string
	//go:embed tables/api/sparse.tsv
	sparseTable string
	//go:embed tables/api/solver.tsv
	solverTable string
	//go:embed tables/api/rand.tsv
	randTable string
	//go:embed tables/api/fft.tsv
	fftTable string
	//go:embed tables/api/dnn.tsv
	dnnTable string
	//go:embed tables/api/nvtx.tsv
	nvtxTable string
	//go:embed tables/api/nccl.tsv
	ncclTable string
	//go:embed tables/fields.tsv
	fieldTable string
	//go:embed tables/caveats.tsv
	caveatTable string
)

var (
	core   = newIndex(coreTable)
	fields = newIndex(fieldTable)

	libraries = []struct {
		*index
		cuda, hip []string // the prefixes of its names
	}{
		{newIndex(blasTable), []string{"cublas", "CUBLAS"}, []string{"hipblas", "HIPBLAS"}},
		{newIndex(sparseTable), []string{"cusparse", "CUSPARSE"}, []string{"hipsparse", "HIPSPARSE"}},
		{newIndex(solverTable), []string{"cusolver", "CUSOLVER"}, []string{"hipsolver", "HIPSOLVER"}},
		{newIndex(randTable), []string{"curand", "CURAND"}, []string{"hiprand", "HIPRAND"}},
		{newIndex(fftTable), []string{"cufft", "CUFFT"}, []string{"hipfft", "HIPFFT"}},
		{newIndex(dnnTable), []string{"cudnn", "CUDNN"}, []string{"miopen", "MIOPEN"}},
		{newIndex(nvtxTable), []string{"nvtx", "NVTX"}, []string{"roctx", "ROCTX"}},
		{newIndex(ncclTable), []string{"nccl", "NCCL"}, []string{"nccl", "NCCL", "rccl", "RCCL"}},
	}
)

// libraryStarts spares most names a comparison with each prefix.
var libraryStarts = func() (starts startSet) {
	for _, library := range libraries {
		for _, prefix := range slices.Concat(library.cuda, library.hip) {
			starts.add(prefix)
		}
	}
	return starts
}()

// librariesFor returns how many of the libraries are worth trying: all or none.
func librariesFor(name string) int {
	if libraryStarts.mayHave(name) {
		return len(libraries)
	}
	return 0
}

// FromCUDA looks up a CUDA name.
func FromCUDA(name string) (Name, bool) {
	if found, ok := core.fromCUDA(name); ok {
		return found, true
	}
	for i := range librariesFor(name) {
		if hasPrefix(name, libraries[i].cuda) {
			return libraries[i].fromCUDA(name)
		}
	}
	if found, ok := Foreign(name); ok && found.CUDA != "" {
		return found, true
	}
	return Name{}, false
}

// FromHIP returns every CUDA name with this HIP name, best first: runtime before driver, current
// before deprecated or removed, plain before versioned. A HIP name with no equivalent gives one
// Name whose CUDA is "", and an unknown one gives nil. The caller must not change the result.
func FromHIP(name string) []Name {
	if found := core.fromHIP(name); found != nil {
		return found
	}
	for i := range librariesFor(name) {
		if hasPrefix(name, libraries[i].hip) {
			return libraries[i].fromHIP(name)
		}
	}
	if found, ok := Foreign(name); ok && found.HIP != "" {
		return []Name{found}
	}
	return nil
}

// All yields every row, including those that serve one direction only. It leaves out members.
func All() iter.Seq[Name] {
	return func(yield func(Name) bool) {
		for _, x := range indexes() {
			for r := range rows(x.table) {
				if !yield(r.name()) {
					return
				}
			}
		}
	}
}

// Field looks up a member of cudaDeviceProp or hipDeviceProp_t, by either side's name. It knows
// only the members that some supported release of one side lacks.
func Field(name string) (Name, bool) {
	if found := fields.fromHIP(name); found != nil {
		return found[0], true
	}
	return fields.fromCUDA(name)
}

func indexes() []*index {
	all := []*index{core}
	for _, library := range libraries {
		all = append(all, library.index)
	}
	return all
}

func hasPrefix(name string, prefixes []string) bool {
	for _, prefix := range prefixes {
		if strings.HasPrefix(name, prefix) {
			return true
		}
	}
	return false
}

type caveat struct {
	until    release.Version
	sentence string
	advice   string
}

var caveats = sync.OnceValue(func() map[string]caveat {
	all := make(map[string]caveat)
	for r := range rows(caveatTable) {
		key := r.text()
		all[key] = caveat{r.version(), r.text(), r.text()}
	}
	return all
})

func (r row) name() Name {
	name := Name{
		CUDA:        strings.TrimPrefix(r.text(), backOnly),
		HIP:         strings.TrimPrefix(r.text(), forwardOnly),
		Library:     r.text(),
		Kind:        kinds[r.text()],
		SinceHIP:    r.version(),
		SinceCUDA:   r.version(),
		RemovedCUDA: r.version(),
	}
	if key := r.text(); key != "" {
		c := caveats()[key]
		name.Caveat, name.CaveatUntil, name.Advice = c.sentence, c.until, c.advice
	}
	return name
}
