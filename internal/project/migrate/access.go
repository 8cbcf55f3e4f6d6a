package migrate

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"

	"github.com/kernport/kernport/internal/save"
)

// madeMode returns the mode of a new file with the change's text.
func (c Change) madeMode() fs.FileMode {
	if !c.Mode.IsRegular() {
		return c.Mode
	}
	return c.Access.Narrow(c.Mode)
}

// closedSince returns the permissions of those who could read a file at the last run, and no longer can.
func closedSince(base, now permissions) (closed permissions) {
	if base&^now&0o004 != 0 {
		closed |= 0o007
	}
	if base&^now&0o040 != 0 {
		closed |= 0o070
	}
	return closed
}

// storedAccess returns the access to the texts that the record will hold.
func (r *Run) storedAccess() (access save.Access) {
	for _, c := range r.Plan.Changes {
		if c.Differs() {
			access = access.And(c.Access)
		}
	}
	for name, e := range r.port.Files {
		if _, isAdded := r.texts[e.Hash]; e.Mode&0o004 == 0 && (isAdded || r.target.texts.members[e.Hash] != nil) {
			access = access.And(r.Plan.sources.Access(r.Plan.full(cmp.Or(e.From.name, name.name))))
		}
	}
	return access
}

// origins returns, by path, the file that each new one of a journal stands for, if that has another path.
func (t *Target) origins(j *journal) map[string]string {
	origins := map[string]string{}
	var ports []port
	switch j.Action {
	case outAction:
		ports = []port{*j.Record.Out}
	case inPlaceAction:
		ports = j.Record.InPlace
	case undoAction:
		ports = t.record.InPlace
	}
	for _, p := range ports {
		for name, e := range p.Files {
			if e.From.name != "" && j.Action == undoAction {
				origins[e.From.name] = name.name
			} else if e.From.name != "" {
				origins[name.name] = e.From.name
			}
		}
	}
	return origins
}

// modelOf returns the file whose owner a write takes, or nil: the one that it replaces. A new file takes
// in place the owner of its origin or its folder, and in a port that of its origin if that is private.
func (t *Target) modelOf(w write, origin string) fs.FileInfo {
	switch origin = cmp.Or(origin, w.path); {
	case w.before.Kind == w.after.Kind:
		return t.firstOf(w.path)
	case t.inPlace:
		return t.firstOf(origin)
	case w.after.Mode&0o004 != 0:
		return nil
	}
	model, _ := os.Stat(filepath.Join(t.source, filepath.FromSlash(origin))) // a support header has none
	return model
}

// firstOf describes a path, or else the nearest folder above it.
func (t *Target) firstOf(name string) fs.FileInfo {
	info, err := os.Stat(t.full(name))
	if err != nil && name != "." {
		return t.firstOf(path.Dir(name))
	}
	return info
}

// settle is save.Settle for a file or folder that is there, with the mode that it has.
func settle(full string, model fs.FileInfo, access save.Access) error {
	file, err := os.Open(full)
	if err != nil {
		return err
	}
	info, err := file.Stat()
	if err == nil {
		_, err = save.Settle(file, info.Mode(), model, access)
	}
	return cmp.Or(err, file.Close())
}

// makeRecordFolder makes the folder of the record, for the owner of the tree. A new port is as private as its source's root.
func (t *Target) makeRecordFolder() error {
	if t.isFolder(recordFolder) {
		return nil
	}
	if source, err := os.Stat(t.source); err == nil && !t.inPlace && save.AccessOf(source) != (save.Access{}) {
		if err := settle(t.root, nil, save.AccessOf(source)); err != nil {
			return err
		}
	}
	if err := os.Mkdir(t.full(recordFolder), 0o777); err != nil {
		return err
	}
	return settle(t.full(recordFolder), t.firstOf("."), save.Access{})
}

// settleStored sets the owner and mode of the draft of one of the record's files. They name the private files, so all are as private as the texts.
func (t *Target) settleStored(draft *os.File, name string) error {
	created, err := draft.Stat()
	if err != nil {
		return err
	}
	access := t.access
	if texts, err := os.Stat(t.full(textsFile)); err == nil {
		access = access.And(save.AccessOf(texts))
	}
	if gitFiles[name] != "" {
		access = save.Access{} // everyone's git reads them
	}
	model := t.firstOf(name)
	if model.IsDir() && !t.inPlace && access != (save.Access{}) {
		model = nil
	}
	_, err = save.Settle(draft, created.Mode(), model, access)
	return err
}

// closeTexts makes the stored texts private if one of their files has become so.
func (t *Target) closeTexts() error {
	if info, err := os.Stat(t.full(textsFile)); err == nil && t.access.Narrow(info.Mode()) != info.Mode() {
		return settle(t.full(textsFile), info, t.access)
	}
	return nil
}
