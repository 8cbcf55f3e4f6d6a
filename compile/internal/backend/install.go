package backend

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/kernport/kernport/compile/internal/process"
	"github.com/kernport/kernport/internal/lazy"
)

// A Bundle is a set of conda-forge's packages with a folder of its own in the cache.
type Bundle struct {
	Name     string
	packages []string
	parts    []Part
}

// The bundles.
var (
	LLVM = Bundle{
		"backend",
		strings.Fields("clang-19=19.1.7 lld=19 llvm-spirv-19 spirv-tools rocm-device-libs=6.4.3 opencl-headers ocl-icd pocl-cpu=7.1"),
		[]Part{clang, Linker, SPIRV, Disassembler, DeviceLibs, pocl},
	}
	CUDA = Bundle{
		"cuda",
		strings.Fields("cuda-version=13.2 cuda-nvcc-tools cuda-nvcc-impl cuda-cudart-dev cuda-cccl"),
		[]Part{{Name: "nvcc", programs: []string{"nvcc"}}, libdevice},
	}
)

var managers = []string{"micromamba", "mamba", "conda"}

// stamp is written last, and holds the packages. A conda prefix cannot be made aside and then
// renamed, so this is what tells a whole install from one that was cut short.
const stamp = "kernport-packages.txt"

func (b Bundle) stampText() string { return strings.Join(b.packages, "\n") + "\n" }

func (b Bundle) lacks(prefix string) string {
	if i := slices.IndexFunc(b.parts, func(p Part) bool { return p.in(prefix) == "" }); i >= 0 {
		return b.parts[i].Name
	}
	return ""
}

func (b Bundle) whole(prefix string) bool {
	return exists(filepath.Join(prefix, stamp)) && b.lacks(prefix) == ""
}

// Install puts the bundle in the user's cache, unless it is there.
func (b Bundle) Install(ctx context.Context, out io.Writer) error {
	say := func(line string) { _, _ = fmt.Fprintln(out, line) }
	prefix, err := b.prefix()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(prefix), 0o777); err != nil {
		return err
	}
	unlock, err := lock(ctx, prefix+".lock", func() { say("Waiting for another install into " + prefix) })
	if err != nil {
		return err
	}
	defer unlock()
	if text, _ := os.ReadFile(filepath.Join(prefix, stamp)); string(text) == b.stampText() && b.whole(prefix) {
		say(prefix + " is installed already")
		return nil
	}
	manager := onPath(managers)
	if manager == "" {
		return errors.New("installing needs micromamba, mamba or conda on PATH; install one, or use the release archive that has the backend in it")
	}
	say(fmt.Sprintf("Installing into %s with %s: %s", prefix, filepath.Base(manager), strings.Join(b.packages, " ")))
	if err := b.create(ctx, manager, prefix, out); err != nil {
		return errors.Join(err, os.RemoveAll(prefix))
	}
	say("Installed " + prefix)
	return nil
}

// lock takes a lock that the system frees when its holder dies.
func lock(ctx context.Context, path string, waiting func()) (unlock func(), err error) {
	type outcome struct {
		unlock func()
		err    error
	}
	taken := make(chan outcome)
	go func() {
		unlock, err := lockedfile.MutexAt(path).Lock()
		select {
		case taken <- outcome{unlock, err}:
		case <-ctx.Done():
			if err == nil {
				unlock()
			}
		}
	}()
	for slow := time.After(200 * time.Millisecond); ; {
		select {
		case o := <-taken:
			return o.unlock, o.err
		case <-slow:
			waiting()
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}

func (b Bundle) create(ctx context.Context, manager, prefix string, out io.Writer) error {
	_ = os.Remove(filepath.Join(prefix, stamp))
	if err := os.RemoveAll(prefix); err != nil {
		return err
	}
	command := process.Command{Args: slices.Concat(
		[]string{manager, "create", "--yes", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}, b.packages)}
	shown := newProgress(out)
	defer shown.end()
	var said transcript
	ended := make(chan error)
	go func() { ended <- command.Run(ctx, &said) }()
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	var err error
	for running := true; running; {
		select {
		case err = <-ended:
			running = false
		case <-ticker.C:
		}
		// Every manager records each package here as it links it.
		records, _ := os.ReadDir(filepath.Join(prefix, "conda-meta"))
		records = slices.DeleteFunc(records, func(e os.DirEntry) bool { return filepath.Ext(e.Name()) != ".json" })
		shown.count(len(records), said.total())
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err != nil:
		return fmt.Errorf("%s failed (%w), and nothing was installed:\n%s", filepath.Base(manager), err, said.tail())
	case b.lacks(prefix) != "":
		return fmt.Errorf("%s did not install %s", filepath.Base(manager), b.lacks(prefix))
	}
	// PoCL calls `ld`, and with none its kernels silently never run.
	if linker := Linker.in(prefix); linker != "" && !exists(filepath.Join(prefix, "bin", "ld")) {
		if err := os.Symlink(filepath.Base(linker), filepath.Join(prefix, "bin", "ld")); err != nil {
			return err
		}
	}
	return os.WriteFile(filepath.Join(prefix, stamp), []byte(b.stampText()), 0o666)
}

// A transcript holds what a manager has printed so far.
type transcript struct {
	mutex sync.Mutex
	text  strings.Builder
}

func (t *transcript) Write(text []byte) (int, error) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	return t.text.Write(text)
}

var summary = lazy.Regexp(`Install: (\d+) packages`)

func (t *transcript) total() (total int) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if match := summary().FindStringSubmatch(t.text.String()); match != nil {
		total, _ = strconv.Atoi(match[1])
	}
	return total
}

func (t *transcript) tail() string {
	const kept = 20
	lines := strings.Split(strings.TrimSpace(t.text.String()), "\n")
	return strings.Join(lines[max(len(lines)-kept, 0):], "\n")
}
