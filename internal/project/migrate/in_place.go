package migrate

import (
	"cmp"
	"fmt"
)

func (r *Run) joinInPlace() error {
	visited := map[string]bool{}
	for _, c := range r.Plan.Changes {
		if !c.Differs() {
			continue
		}
		before, after := contentOf(c.Mode, c.Before), contentOf(c.Mode, c.After)
		_, isKnown := r.earlier[storedPath{c.NewPath}]
		if c.OldPath == c.NewPath && (c.role != supportHeader || !isKnown) {
			// Hand edits were read with the rest of the file.
			r.write(Modify, c.OldPath, before, after)
			continue
		} else if c.OldPath != c.NewPath && c.OldPath != "" {
			r.write(Remove, c.OldPath, before, content{})
		}
		if !isKnown {
			// The plan does not see what .gitignore hides.
			if now, err := r.target.read(c.NewPath); err != nil || now.Kind != absent && !now.same(after.state) {
				return fmt.Errorf("%s is in the way of %s; move it away", r.target.full(c.NewPath), cmp.Or(c.madeFrom(), "a support header"))
			}
		}
		visited[c.NewPath] = true
		if err := r.join(c.NewPath, c.NewPath, c.madeFrom(), after); err != nil {
			return err
		}
	}
	for name, e := range r.earlier {
		if e.Conflict && !visited[name.name] {
			if now, err := r.target.read(name.name); err == nil {
				r.reportMarkers(name.name, now)
			}
		}
	}
	return nil
}
