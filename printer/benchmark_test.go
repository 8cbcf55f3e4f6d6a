//go:build unix

package printer_test

import (
	"bytes"
	"cmp"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/kernport/kernport/grammar"
	"github.com/kernport/kernport/printer"
)

type sourceFile struct {
	path string
	text []byte
}

// corpus reads the sources under the folders that the pattern $KERNPORT_CORPUS matches.
func corpus(b *testing.B) (files []sourceFile, megabytes float64) {
	extensions := strings.Fields(".cu .cuh .hip .cl .c .cc .cpp .cxx .h .hh .hpp .inl .inc")
	roots, _ := filepath.Glob(cmp.Or(os.Getenv("KERNPORT_CORPUS"), "testdata"))
	for _, root := range roots {
		err := filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			if err == nil && entry.Type().IsRegular() && slices.Contains(extensions, filepath.Ext(path)) {
				files = append(files, sourceFile{path, []byte(read(b, path))})
				megabytes += float64(len(files[len(files)-1].text)) / 1e6
			}
			return err
		})
		if err != nil {
			b.Fatal(err)
		}
	}
	if len(files) == 0 {
		b.Fatal("the corpus has no source files")
	}
	return files, megabytes
}

func cpuSeconds(b *testing.B, who int) float64 {
	var usage syscall.Rusage
	if err := syscall.Getrusage(who, &usage); err != nil {
		b.Fatal(err)
	}
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / 1e9
}

// rate reports megabytes for each second of CPU time, the garbage collector's included.
func rate(b *testing.B, files []sourceFile, megabytes float64, work func(sourceFile)) float64 {
	start := cpuSeconds(b, syscall.RUSAGE_SELF)
	for b.Loop() {
		for _, file := range files {
			work(file)
		}
	}
	speed := megabytes * float64(b.N) / (cpuSeconds(b, syscall.RUSAGE_SELF) - start)
	b.ReportMetric(speed, "MB/cpu-s")
	return speed
}

func BenchmarkParse(b *testing.B) {
	files, megabytes := corpus(b)
	rate(b, files, megabytes, func(file sourceFile) { grammar.Parse(file.path, file.text, 0) })
}

// BenchmarkFormat also checks that no file is refused, and that a second run changes none.
// If $CLANG_FORMAT names that program, it is run once over the same files.
func BenchmarkFormat(b *testing.B) {
	files, megabytes := corpus(b)
	speed := rate(b, files, megabytes, func(file sourceFile) { _, _ = printer.Format(file.path, file.text, printer.Config{}) })
	for _, file := range files {
		formatted(b, file.path, string(file.text), printer.Config{})
	}
	b.ReportMetric(float64(len(files)), "files")
	program := os.Getenv("CLANG_FORMAT")
	if program == "" {
		return
	}
	start := cpuSeconds(b, syscall.RUSAGE_CHILDREN)
	// Many files go to each process, so that starting it does not count against it.
	for batch := range slices.Chunk(files, 200) {
		var stderr bytes.Buffer
		cmd := exec.Command(program, "--style=LLVM")
		for _, file := range batch {
			cmd.Args = append(cmd.Args, file.path)
		}
		if cmd.Stderr = &stderr; cmd.Run() != nil {
			b.Fatalf("%s failed: %s", program, &stderr)
		}
	}
	theirs := megabytes / (cpuSeconds(b, syscall.RUSAGE_CHILDREN) - start)
	b.ReportMetric(theirs, "clang-format-MB/cpu-s")
	b.ReportMetric(speed/theirs, "times-clang-format")
}
