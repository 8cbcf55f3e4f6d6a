package unit

import (
	"bytes"
	"io"
	"os"
	"sync"
	"sync/atomic"

	"github.com/kernport/kernport/internal/report"
)

// ReadFile returns a file's content, up to just past the limit of size.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return Read(file)
	}
	text := bytes.NewBuffer(make([]byte, 0, min(info.Size(), report.MaxFileSize+1)+bytes.MinRead))
	_, err = text.ReadFrom(io.LimitReader(file, report.MaxFileSize+1))
	return text.Bytes(), err
}

// ReadFile is the function of that name, unless the loader has a text for the file.
func (l *Loader) ReadFile(path string) ([]byte, error) {
	if text, isHeld := l.held(l.identity(path)); isHeld {
		return text, nil
	}
	return ReadFile(path)
}

func (l *Loader) held(path string) ([]byte, bool) {
	if text, given := l.search.Texts[path]; given {
		return text, true
	}
	text, _ := l.peeked.texts.Load(path)
	saved, isHeld := text.([]byte)
	return saved, isHeld
}

// peekedFiles holds the first files that Peek has read, so that a project of the usual size is read only once.
type peekedFiles struct {
	texts sync.Map
	bytes atomic.Int64
}

const mostPeekedBytes = 32 << 20

// Peek is ReadFile for a file that will be read again. It leaves a pipe alone, which can be read only once, and
// returns nil on a fault, which the later reading reports.
func (l *Loader) Peek(path string) []byte {
	path = l.identity(path)
	if text, isHeld := l.held(path); isHeld || !isFile(path) {
		return text
	}
	text, err := os.ReadFile(path)
	if err == nil && l.peeked.bytes.Add(int64(len(text))) <= mostPeekedBytes {
		l.peeked.texts.Store(path, text)
	}
	return text
}

// Read is ReadFile for a stream.
func Read(stream io.Reader) ([]byte, error) {
	return io.ReadAll(io.LimitReader(stream, report.MaxFileSize+1))
}
