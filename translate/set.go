package translate

import (
	"errors"
	"fmt"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/openclhost"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/survey"
)

// A Set is files that are translated together into one folder. They keep their paths
// from the working folder, or from the folder that holds them all if some are outside it.
type Set struct {
	*translator
	inputs   []string
	relative []string
	others   []string
}

// NewSet plans the translation of some files. It fails for bad options, and if two
// of the files would get one name. Support headers among them are left out.
func NewSet(paths []string, options Options) (*Set, error) {
	paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return isSupport(options.To)(filepath.ToSlash(path)) })
	t, err := newTranslator(options, paths)
	if err != nil {
		return nil, err
	}
	relative, err := relativePaths(paths)
	if err != nil {
		return nil, err
	}
	s := &Set{translator: t}
	origins, isPort := map[string]int{}, openclhost.IsProgram(paths, options.From, options.To)
	for i, path := range paths {
		output := relative[i]
		if options.To != ast.OpenCL && !isPort {
			output = dialect.Rename(output, options.To)
		}
		if earlier, taken := origins[output]; !taken {
			origins[output] = i
			s.inputs, s.relative = append(s.inputs, path), append(s.relative, relative[i])
		} else if relative[earlier] != relative[i] {
			return nil, fmt.Errorf("%s and %s would both become %s", paths[earlier], path, output)
		}
	}
	if s.connect(true); isPort {
		s.planPort()
	}
	return s, nil
}

// connect surveys the inputs, for what the rules may ask about the other files.
func (s *Set) connect(renames bool) {
	inputs := make([]survey.Input, len(s.inputs))
	for i, path := range s.inputs {
		inputs[i] = survey.Input{Path: path, Loader: s.loaderOf(path)}
	}
	if s.settings.Renames, s.settings.Surveyed = renames, survey.New(inputs, s.settings.To); s.settings.To == ast.OpenCL {
		s.planSplits(inputs)
	}
}

func relativePaths(paths []string) ([]string, error) {
	root, err := os.Getwd()
	if err != nil {
		return nil, err
	}
	absolute := make([]string, len(paths))
	for i, path := range paths {
		if absolute[i] = filepath.Clean(path); !filepath.IsAbs(path) {
			absolute[i] = filepath.Join(root, path)
		}
	}
	outside := func(path string) bool {
		return !strings.HasPrefix(path, strings.TrimSuffix(root, string(filepath.Separator))+string(filepath.Separator))
	}
	if slices.ContainsFunc(absolute, outside) {
		for root = filepath.Dir(absolute[0]); slices.ContainsFunc(absolute, outside) && root != filepath.Dir(root); {
			root = filepath.Dir(root)
		}
	}
	for i, path := range absolute {
		if path, err = filepath.Rel(root, path); err != nil {
			return nil, err
		}
		absolute[i] = filepath.ToSlash(path)
	}
	return absolute, nil
}

// Outputs returns the path that each input's translation will have.
func (s *Set) Outputs() []string {
	outputs := make([]string, len(s.relative))
	for i, path := range s.relative {
		outputs[i] = s.rename(s.inputs[i], path)
	}
	return outputs
}

// Results translates the files on all cores, and yields the results in the order of the inputs.
// A warning about the whole program is in the first result that it applies to, or with Options.EveryPlace in each.
func (s *Set) Results() iter.Seq[*Result] {
	return func(yield func(*Result) bool) {
		// A short queue keeps memory in step with the largest files, and not with their number.
		// Small files may run further ahead, so that one large file leaves no core idle.
		const aheadBytes = 4 << 20
		cores := min(runtime.GOMAXPROCS(0), len(s.inputs))
		shortest, longest := 4*cores, 128*cores
		// Workers keep the deep stacks that parsing has grown.
		jobs := make(chan func(), longest)
		defer close(jobs)
		for range cores {
			go func() {
				for job := range jobs {
					job()
				}
			}()
		}
		type pending struct {
			done chan *Result
			size int64
		}
		var queue []pending
		var ahead int64
		said := report.Said{}
		for next := 0; next < len(s.inputs) || len(queue) > 0; queue = queue[1:] {
			for ; next < len(s.inputs) && (len(queue) < shortest || len(queue) < longest && ahead < aheadBytes); next++ {
				job, i := pending{done: make(chan *Result, 1)}, next
				if info, err := os.Stat(s.inputs[i]); err == nil {
					job.size = info.Size()
				}
				queue, ahead = append(queue, job), ahead+job.size
				jobs <- func() { job.done <- s.result(i) }
			}
			result := <-queue[0].done
			if !s.settings.EveryPlace {
				result.Diagnostics = said.WithoutRepeats(result.Diagnostics)
			}
			if ahead -= queue[0].size; !yield(result) {
				return
			}
		}
	}
}

func (s *Set) result(i int) *Result {
	source, err := s.loader.ReadFile(s.inputs[i])
	if failure := (*fs.PathError)(nil); errors.As(err, &failure) {
		err = failure.Err
	}
	if err != nil {
		return refused(s.inputs[i], report.Unread, "cannot read it: "+err.Error())
	}
	result := s.translate(s.inputs[i], source, s.relative[i], supportPathFrom(s.relative[i]))
	result.Source = source
	return result
}
