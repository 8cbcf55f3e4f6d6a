package migrate

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"sync"
)

// A state is what stands at a path. The zero state is nothing.
type state struct {
	Kind kind `json:"kind"`
	// Hash is the SHA-256 of a file's content or a link's target.
	Hash string `json:"sha256,omitempty"`
	// HashWithLF is that of a text with mixed line ends, once they are all LF as git would store them.
	HashWithLF string      `json:"sha256WithLF,omitempty"`
	Mode       permissions `json:"mode,omitempty"`
}

type kind string

const (
	absent     kind = ""
	fileKind   kind = "file"
	linkKind   kind = "link"
	folderKind kind = "folder"
	// specialKind is a pipe, socket or device. It is never stored.
	specialKind kind = "special"
)

// same leaves modes aside, since a checkout gives files those of its umask.
func (s state) same(other state) bool { return s.Kind == other.Kind && s.Hash == other.Hash }

// isListed reports whether a change to this counts as an Update. Folders come and go with their files.
func (s state) isListed() bool { return s.Kind != absent && s.Kind != folderKind }

// permissions are stored in octal.
type permissions fs.FileMode

func (p permissions) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%03o", uint32(p)), nil }

func (p *permissions) UnmarshalText(text []byte) error {
	bits, err := strconv.ParseUint(string(text), 8, 9)
	*p = permissions(bits)
	return err
}

func hashOf(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

// A content is a state with its bytes, which are in text, in a file, or in both.
type content struct {
	state
	text []byte
	file string
	// mergeable is set for the text that is kept as the base of a later merge.
	mergeable bool
}

func contentOf(mode fs.FileMode, text []byte) content {
	switch {
	case mode.IsDir():
		// Its owner must be able to fill it.
		return content{state: state{Kind: folderKind, Mode: permissions(mode.Perm() | 0o700)}}
	case mode&fs.ModeSymlink != 0:
		return content{state: state{Kind: linkKind, Hash: hashOf(text)}, text: text}
	}
	return content{state: state{fileKind, hashOf(text), hashWithLF(text), permissions(mode.Perm())}, text: text, mergeable: !isBinary(text)}
}

// readContent describes a path without following a link at its end. It holds the text of a small file.
func readContent(full string) (content, error) {
	info, err := os.Lstat(full)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return content{}, nil
	case err != nil:
		return content{}, err
	case info.IsDir():
		return contentOf(info.Mode(), nil), nil
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(full)
		return contentOf(info.Mode(), []byte(target)), err
	case !info.Mode().IsRegular():
		return content{state: state{Kind: specialKind}}, nil
	}
	c := content{state: state{Kind: fileKind, Mode: permissions(info.Mode().Perm())}, file: full}
	if info.Size() <= largestMerged {
		text, err := os.ReadFile(full)
		c.Hash, c.HashWithLF, c.text, c.mergeable = hashOf(text), hashWithLF(text), text, !isBinary(text)
		return c, err
	}
	c.Hash, err = copyHashing(io.Discard, full)
	return c, err
}

func copyHashing(out io.Writer, full string) (hash string, err error) {
	in, err := os.Open(full)
	if err != nil {
		return "", err
	}
	defer func() { _ = in.Close() }()
	sum := sha256.New()
	// The wrapper hides the file's WriteTo, which would ignore the buffer.
	buffer := buffers.Get().(*[64 << 10]byte)
	defer buffers.Put(buffer)
	_, err = io.CopyBuffer(io.MultiWriter(out, sum), struct{ io.Reader }{in}, buffer[:])
	return hex.EncodeToString(sum.Sum(nil)), err
}

var buffers = sync.Pool{New: func() any { return new([64 << 10]byte) }}

// writeTo fails if a file no longer holds what was hashed.
func (c content) writeTo(out io.Writer) error {
	if c.file == "" || c.text != nil {
		_, err := out.Write(c.text)
		return err
	}
	hash, err := copyHashing(out, c.file)
	if err == nil && hash != c.Hash {
		return fmt.Errorf("%s changed while it was read", c.file)
	}
	return err
}

func (c content) bytes() ([]byte, error) {
	if c.file == "" || c.text != nil {
		return c.text, nil
	}
	var text bytes.Buffer
	err := c.writeTo(&text)
	return text.Bytes(), err
}

// A tree is a folder that is reached without following the links in it.
type tree struct {
	root string
	// folders holds the paths that are known to be real folders.
	folders map[string]bool
}

func (t *tree) full(name string) string { return filepath.Join(t.root, filepath.FromSlash(name)) }

func (t *tree) isFolder(name string) bool {
	if name == "." || t.folders[name] {
		return true
	}
	if !t.isFolder(path.Dir(name)) {
		return false
	}
	info, err := os.Lstat(t.full(name))
	t.folders[name] = err == nil && info.IsDir()
	return t.folders[name]
}

// read finds nothing behind a link.
func (t *tree) read(name string) (content, error) {
	if !t.isFolder(path.Dir(name)) {
		return content{}, nil
	}
	return readContent(t.full(name))
}
