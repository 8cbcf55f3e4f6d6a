package save

import (
	"cmp"
	"io/fs"
	"os"
)

type owner struct{ user, group int }

// give makes a file the owner's as far as this user may, and returns who has it then.
func (o owner) give(file *os.File) (owner, error) {
	info, err := file.Stat()
	if err != nil || ownerOf(info) == o {
		return o, err
	}
	now := ownerOf(info)
	if file.Chown(o.user, o.group) == nil {
		return o, nil
	} else if file.Chown(-1, o.group) == nil {
		now.group = o.group
	}
	return now, nil
}

// Settle sets the owner and mode of a new file or folder, before anything is in it. The owner is that of the model,
// such as the file that it will replace, so that a run as root takes nothing from a user. With a nil model it is that of
// a private source, if there is one. Settle reports whether this user could give the file that owner.
func Settle(file *os.File, mode fs.FileMode, model fs.FileInfo, access Access) (given bool, err error) {
	want := access.owner
	if model != nil {
		want = ownerOf(model)
	} else if access.denied == 0 {
		return true, file.Chmod(mode)
	}
	got, err := want.give(file)
	if got.group != want.group {
		// The members of another group are just others.
		mode &^= groupBits &^ (mode & otherBits << 3)
	}
	return got == want, cmp.Or(err, file.Chmod(access.narrowFor(got, mode)))
}

// narrowFor is Narrow for a file of an owner, whose group may not be the one that can read the source.
func (a Access) narrowFor(o owner, mode fs.FileMode) fs.FileMode {
	if a.denied != 0 && o.group != a.owner.group {
		mode &^= groupBits
	}
	return a.Narrow(mode)
}
