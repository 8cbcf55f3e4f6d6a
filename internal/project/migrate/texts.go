package migrate

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"

	"github.com/klauspost/compress/flate"
)

// texts is the archive of what merges and undos need. Each member is named by its SHA-256.
type texts struct {
	full    string
	archive *zip.ReadCloser
	members map[string]*zip.File
}

func openTexts(full string) (*texts, error) {
	t := &texts{full: full, members: map[string]*zip.File{}}
	archive, err := zip.OpenReader(full)
	if errors.Is(err, fs.ErrNotExist) {
		return t, nil
	} else if err != nil {
		return nil, t.damaged(cause(err))
	}
	t.archive = archive
	for _, member := range archive.File {
		t.members[member.Name] = member
	}
	return t, nil
}

func (t *texts) close() {
	if t.archive != nil {
		_ = t.archive.Close() // it was only read
	}
}

func (t *texts) damaged(err error) error {
	return fmt.Errorf("%s cannot be used (%w); restore it from version control", t.full, err)
}

func (t *texts) read(hash string) ([]byte, error) {
	if t.members[hash] == nil {
		return nil, t.damaged(errors.New("a text is missing"))
	}
	member, err := t.members[hash].Open()
	if err != nil {
		return nil, t.damaged(err)
	}
	text, err := io.ReadAll(member)
	if err = errors.Join(err, member.Close()); err != nil || hashOf(text) != hash {
		return nil, t.damaged(errors.New("a text is not what was stored"))
	}
	return text, nil
}

// textsMode lets no one read a private file in the archive.
func textsMode(needed []state) fs.FileMode {
	mode := permissions(0o644)
	for _, s := range needed {
		if s.Mode != 0 {
			mode &= s.Mode | 0o600
		}
	}
	return fs.FileMode(mode)
}

// write makes an archive of the texts of these states that it has or is given.
// The same texts give the same bytes, which suits version control.
func (t *texts) write(out io.Writer, needed []state, added map[string]content) error {
	archive := zip.NewWriter(out)
	compressor, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	archive.RegisterCompressor(zip.Deflate, func(w io.Writer) (io.WriteCloser, error) {
		compressor.Reset(w)
		return compressor, nil
	})
	hashes := make([]string, len(needed))
	for i, s := range needed {
		hashes[i] = s.Hash
	}
	slices.Sort(hashes)
	for _, hash := range slices.Compact(hashes) {
		var err error
		if member := t.members[hash]; member != nil {
			err = archive.Copy(member)
		} else if c, ok := added[hash]; ok {
			var member io.Writer
			if member, err = archive.Create(hash); err == nil {
				err = c.writeTo(member)
			}
		}
		if err != nil {
			return err
		}
	}
	return archive.Close()
}
