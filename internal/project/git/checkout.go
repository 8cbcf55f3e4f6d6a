package git

import (
	"bufio"
	"cmp"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"
)

// A Checkout is a folder in a repository. Its methods take slash paths from that folder.
type Checkout struct {
	// Missing holds the submodules that are not checked out, and the files that a sparse checkout leaves out.
	Missing []string

	folder, prefix string
	// tracked holds the index's paths, and the folders above them.
	tracked map[string]bool
	// converted is filled when it is first needed, since git reads every file for it.
	converted map[string]bool

	checkIgnore *exec.Cmd
	questions   io.WriteCloser
	answers     *bufio.Reader
}

// Open reads the index under a folder. It returns nil if the folder is in no repository.
func Open(folder string) (*Checkout, error) {
	prefix, inRepository, err := locate(folder)
	if err != nil || !inRepository {
		return nil, err
	}
	index, err := output(folder, "ls-files", "-z", "-t", "--stage")
	if err != nil {
		return nil, err
	}
	c := &Checkout{folder: folder, prefix: prefix, tracked: map[string]bool{}}
	for line := range strings.SplitSeq(index, "\x00") {
		// A line is "TAG MODE OBJECT STAGE\tPATH".
		facts, name, found := strings.Cut(line, "\t")
		if name = path.Clean(name); !found || c.tracked[name] {
			continue
		}
		if c.isMissing(name, facts) {
			c.Missing = append(c.Missing, name)
		}
		for ; !c.tracked[name]; name = path.Dir(name) {
			c.tracked[name] = true
		}
	}
	return c, nil
}

func (c *Checkout) isMissing(name, facts string) bool {
	const submoduleMode, skippedTag = " 160000 ", "S "
	switch {
	case strings.HasPrefix(facts, skippedTag):
		_, err := os.Lstat(filepath.Join(c.folder, name))
		return err != nil
	case strings.HasPrefix(facts[1:], submoduleMode):
		entries, err := os.ReadDir(filepath.Join(c.folder, name))
		return err == nil && len(entries) == 0
	}
	return false
}

// Tracks reports whether the index has a file, or anything in a folder.
func (c *Checkout) Tracks(name string) bool { return c.tracked[name] }

// Ignores reports whether a path is untracked, and is matched by any of git's lists of patterns. Close must follow it.
func (c *Checkout) Ignores(name string) (bool, error) {
	if c.tracked[name] || c.prefix == "" && name == "." {
		return false, nil
	}
	if c.checkIgnore == nil {
		if err := c.startCheckIgnore(); err != nil {
			return false, err
		}
	}
	// The ./ keeps a leading colon from being pathspec magic. The path goes by way of the root so that it never ends in a slash.
	_, err := io.WriteString(c.questions, "./"+strings.Repeat("../", strings.Count(c.prefix, "/"))+path.Join(c.prefix, name)+"\x00")
	var answer [4]string // the list's file, its line, the pattern and the path
	for i := 0; i < len(answer) && err == nil; i++ {
		answer[i], err = c.answers.ReadString(0)
	}
	if err != nil {
		return false, cmp.Or(c.Close(), err)
	}
	return answer[2] != "\x00" && answer[2][0] != '!', nil
}

// startCheckIgnore starts one process for all questions. With the index, each would cost a pass over it.
func (c *Checkout) startCheckIgnore() (err error) {
	cmd := command(c.folder, "check-ignore", "--stdin", "-z", "--verbose", "--non-matching", "--no-index")
	if c.questions, err = cmd.StdinPipe(); err != nil {
		return err
	}
	answers, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err == nil {
		c.checkIgnore, c.answers = cmd, bufio.NewReader(answers)
	}
	return err
}

// Close ends the process that Ignores started. The checkout can still be asked.
func (c *Checkout) Close() error {
	cmd := c.checkIgnore
	if c.checkIgnore = nil; cmd == nil {
		return nil
	}
	_ = c.questions.Close() // Wait tells what went wrong
	// Status 1 means that no path was ignored.
	if err := cmd.Wait(); cmd.ProcessState.ExitCode() != 1 {
		return explain(cmd, err)
	}
	return nil
}

// ConvertedToCRLF reports whether a file has CRLF only because core.autocrlf or .gitattributes asks for it at checkout.
func (c *Checkout) ConvertedToCRLF(name string) (bool, error) {
	if c.converted == nil {
		autocrlf, _ := output(c.folder, "config", "--bool", "core.autocrlf") // it fails if that is not set
		lines, err := output(c.folder, "ls-files", "-z", "--eol")
		if err != nil {
			return false, err
		}
		c.converted = map[string]bool{}
		for line := range strings.SplitSeq(lines, "\x00") {
			// A line is "i/lf w/crlf attr/text=auto eol=crlf\tPATH", for the index, the work tree and the attributes.
			facts, file, _ := strings.Cut(line, "\t")
			if f := strings.Fields(facts); len(f) >= 3 && f[0] == "i/lf" && (f[1] == "w/crlf" || f[1] == "w/mixed") {
				c.converted[file] = strings.HasPrefix(f[2], "attr/text") || f[2] == "attr/" && autocrlf == "true\n"
			}
		}
	}
	return c.converted[name], nil
}
