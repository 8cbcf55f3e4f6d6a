package unit

import (
	"sync"
	"weak"
)

// A slot holds a header for as long as a unit or the recent list does. A header takes ten
// times its size once parsed, so a tree's would not all fit. One that is needed again is read again.
type slot struct {
	sync.Mutex
	header weak.Pointer[Header]
}

// recentBytes is how much source a generation of the recent list holds.
const recentBytes = 1 << 20

// recent keeps the headers that were asked for last, since neighbouring files share theirs.
// It serves all loaders, of which a compilation database can make hundreds.
var recent recentList

type recentList struct {
	mutex      sync.Mutex
	young, old map[*Header]bool
	bytes      int
}

func (r *recentList) keep(h *Header) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.young[h] {
		return
	}
	if r.young == nil || r.bytes > recentBytes {
		r.young, r.old, r.bytes = map[*Header]bool{}, r.young, 0
	}
	r.young[h], r.bytes = true, r.bytes+len(h.Tokens.Source)
}

func (l *Loader) header(path string) *Header { return l.headerWith(path, "") }

// headerWith is header for a caller that has read the file.
func (l *Loader) headerWith(path, source string) *Header {
	if path == "" {
		return nil
	}
	stored, known := l.headers.Load(path)
	if !known {
		stored, _ = l.headers.LoadOrStore(path, &slot{})
	}
	s := stored.(*slot)
	s.Lock()
	defer s.Unlock()
	h := s.header.Value()
	if h == nil {
		if h = l.read(path, source); h == nil {
			return nil
		}
		s.header = weak.Make(h)
	}
	recent.keep(h)
	return h
}
