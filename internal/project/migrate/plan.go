package migrate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/diff"
	"github.com/kernport/kernport/internal/front/dialect"
	"github.com/kernport/kernport/internal/project/buildfile"
	"github.com/kernport/kernport/internal/project/config"
	"github.com/kernport/kernport/internal/project/glob"
	"github.com/kernport/kernport/internal/project/ownpath"
	"github.com/kernport/kernport/internal/report"
	"github.com/kernport/kernport/internal/save"
	"github.com/kernport/kernport/translate"
)

// Options are the choices of a plan.
type Options struct {
	Translate translate.Options
	KeepNames bool
	// SingleSource keeps the tree building for CUDA, and makes it build for HIP too.
	// It is the default for a PyTorch extension, unless NoSingleSource is set.
	SingleSource, NoSingleSource bool
	// IgnoreOwnPath ports what builds for HIP already like the rest.
	IgnoreOwnPath bool
	// Include, unless it is empty, picks the files that are translated, and Exclude those that are not.
	Include, Exclude glob.List
	NoGitignore      bool
	// CompileCommands is the path of a compilation database. If it is empty, the usual places are tried.
	CompileCommands string
	Levels          config.Levels
	// Resolved holds the target's files that stand as the merge of a change that could not be merged.
	Resolved []string
	// Only, unless it is empty, holds the files and folders to plan for, as slash paths from the root.
	Only []string
	// Edits asks for the edits of each change, which only a review needs.
	Edits bool
	// Origins keeps the way from each translation back to its source, which only Verify needs.
	Origins bool
	// Progress may be nil.
	Progress func(done, total int)

	// made maps the files that earlier runs in place made to their sources.
	made map[string]string
	// edited holds the files that those runs wrote.
	edited map[string]bool
}

// An Edit is one rule's work on a run of bytes.
type Edit = translate.Edit

// A Change is what becomes of one file. Its paths have slashes, and start from the root.
type Change struct {
	// OldPath is empty for a new file.
	OldPath, NewPath string
	// Mode has fs.ModeSymlink for a link, whose content is its target.
	Mode          fs.FileMode
	Before, After []byte
	// Edits is empty for a new file and for a build file.
	Edits []Edit
	// Diagnostics are about Before. Their File is the root joined with OldPath.
	Diagnostics []diag.Diagnostic
	// Access says who may read its texts.
	Access save.Access

	role role
	// usesHeaders is set for a source of a single-source port that HIP reads in another form, even if its text stays.
	usesHeaders bool
	// made is the translation, under Options.Origins.
	made *translate.File
	// origin is the source of a new file, if that gave several.
	origin string
}

// madeFrom returns the path of the file's source, if that is another.
func (c Change) madeFrom() string {
	if c.OldPath == c.NewPath {
		return ""
	}
	return cmp.Or(c.OldPath, c.origin)
}

// Differs reports whether the file's name or content changes.
func (c Change) Differs() bool { return c.OldPath != c.NewPath || !bytes.Equal(c.Before, c.After) }

type role int

const (
	other role = iota
	source
	buildFile
	supportHeader
	unreadable
	// ownPath is a source or build file that works for the target already.
	ownPath
)

// A Plan is the migration of a tree, before anything is written.
type Plan struct {
	Root string
	// Changes holds the files that change or have diagnostics, in the order of their new paths.
	Changes []Change
	// Ignored holds the files and folders that git ignores. A folder has a slash at its end.
	Ignored []string
	// NotCheckedOut holds the empty submodules, and the files that a sparse checkout leaves out.
	NotCheckedOut []string
	// OwnPaths holds the folders that build for HIP already, and are left alone.
	OwnPaths []ownpath.Path
	// Opened holds the units that keep their names, since a program may open them.
	Opened []string

	options Options
	// scripts holds the Python files that build a PyTorch extension, in a single-source port.
	scripts []string
	sources *save.Sources
	// rest holds the folders, and the files that stay as they are, without their content.
	rest    []Change
	renames map[string]string
	// keepsName holds the units that are translated and not renamed.
	keepsName map[string]bool
	// finished holds the sources of OwnPaths.
	finished []string
	// inBuilds and inStrings hold the files that the build files and the sources' strings name.
	inBuilds, inStrings nameSet
	// kernels maps each unit to the file that its kernels go to, towards OpenCL.
	kernels map[string]string
	// units is buildfile.Options.Units, if the tree has OpenCL host programs.
	units map[string][]string
	flags map[string]translate.Flags
	// trackers maps each path that git tracks to the scope of its repository.
	trackers map[string]*scope
}

// NewPlan translates the tree under a folder in memory.
func NewPlan(root string, options Options) (*Plan, error) {
	if err := checkFolder(root); err != nil {
		return nil, err
	}
	p := &Plan{Root: root, options: options, sources: save.NewSources(root), keepsName: map[string]bool{}}
	files, err := p.walk()
	if err != nil {
		return nil, err
	}
	p.findExtension(files)
	if err := p.checkMode(); err != nil {
		return nil, err
	}
	p.options.KeepNames = p.options.KeepNames || p.options.SingleSource
	if p.flags, err = p.compileCommands(); err != nil {
		return nil, err
	}
	p.classify(files)
	gaps := p.setAsideOwnPaths(files)
	aliases, err := p.rename(files)
	if err != nil {
		return nil, err
	}
	if files, err = p.translate(files, aliases); err != nil {
		return nil, err
	}
	p.reportGaps(files, gaps)
	p.checkLinks(files)
	p.findStaleNames(files)
	p.findOtherHosts(files)
	if err := checkCollisions(files); err != nil {
		return nil, err
	}
	slices.SortFunc(files, func(a, b *Change) int { return cmp.Compare(a.NewPath, b.NewPath) })
	said := report.Said{}
	for _, c := range files {
		c.Diagnostics = options.Levels.Apply(c.Diagnostics)
		if said.MarkRepeats(c.Diagnostics); c.Differs() || c.Diagnostics != nil {
			if c.OldPath != "" && !c.isLink() {
				c.Access = c.Access.And(p.sources.Access(p.full(c.OldPath)))
			}
			p.Changes = append(p.Changes, *c)
		} else {
			p.rest = append(p.rest, *c)
		}
	}
	return p, nil
}

func (p *Plan) full(path string) string { return filepath.Join(p.Root, filepath.FromSlash(path)) }

// rename gives sources and the links to them their new names, and returns the paths that stand for sources.
func (p *Plan) rename(files []*Change) (aliases map[string]string, err error) {
	p.renames, aliases = map[string]string{}, map[string]string{}
	present := byOldPath(files)
	if p.toOpenCL() {
		p.setAsideEarlierSplits(present)
		return aliases, nil
	} else if p.findHostPrograms(files) {
		return aliases, nil
	}
	p.keepOpenedNames(files)
	for _, c := range files {
		if name := dialect.Rename(c.OldPath, p.options.Translate.To); c.role == source && !p.options.KeepNames && !p.keepsName[c.OldPath] && name != c.OldPath {
			c.NewPath, p.renames[c.OldPath] = name, name
		}
	}
	for name, old := range p.options.made {
		if earlier := present[name]; earlier != nil && present[old] != nil && (p.renames[old] != "" || earlier.isLink()) {
			// The source is back, and what an earlier run made of it is no source.
			earlier.NewPath, earlier.role = "", other
		} else if earlier != nil && present[old] == nil && name == dialect.Rename(old, p.options.Translate.To) {
			aliases[old], p.renames[old] = name, name
		}
	}
	p.renameLinks(files, aliases)
	return aliases, checkCollisions(files)
}

func byOldPath(files []*Change) map[string]*Change {
	index := make(map[string]*Change, len(files))
	for _, c := range files {
		index[c.OldPath] = c
	}
	return index
}

func checkCollisions(files []*Change) error {
	owners := make(map[string]*Change, len(files))
	for _, c := range files {
		if earlier := owners[c.NewPath]; earlier != nil && c.NewPath != "" {
			return fmt.Errorf("%s and %s would both become %s; rename or --exclude one, or pass --keep-names", cmp.Or(earlier.OldPath, earlier.origin), cmp.Or(c.OldPath, c.origin), c.NewPath)
		}
		owners[c.NewPath] = c
	}
	for _, c := range files {
		if folder := owners[supportFolder]; c.role == supportHeader && folder != nil && !folder.Mode.IsDir() {
			return fmt.Errorf("the support headers need the folder %s/, and the tree has a file of that name; move it away", supportFolder)
		}
	}
	return nil
}

const supportFolder = "kernport"

// translate fills in the sources and build files, and adds the new files.
func (p *Plan) translate(files []*Change, aliases map[string]string) ([]*Change, error) {
	files = slices.DeleteFunc(files, func(c *Change) bool { return c.NewPath == "" })
	tree := translate.Tree{Root: p.Root, KeepNames: p.options.KeepNames, Kept: slices.Collect(maps.Keys(p.keepsName)), Finished: p.finished, Aliases: aliases, Flags: p.flags}
	var sources []*Change
	for _, c := range files {
		if c.role == source {
			sources, tree.Paths = append(sources, c), append(tree.Paths, c.OldPath)
		} else {
			tree.Others = append(tree.Others, c.OldPath)
		}
	}
	var shared *sharedTree
	if p.options.SingleSource {
		shared = p.newSharedTree(&tree)
	}
	set, err := translate.NewTreeSet(tree, p.options.Translate)
	if err != nil {
		return nil, err
	}
	support, done := map[string][]byte{}, 0
	for result := range set.Results() {
		if shared != nil {
			shared.add(sources[done], result)
		}
		if p.take(sources[done], result) {
			for _, file := range result.Files[1:] {
				files = append(files, &Change{NewPath: file.Path, Mode: sources[done].Mode, After: file.Text, role: source, origin: sources[done].OldPath})
				p.trace(files[len(files)-1], file, result)
			}
			for _, file := range result.Support {
				support[file.Path] = file.Text
			}
		}
		if done++; p.options.Progress != nil {
			p.options.Progress(done, len(sources))
		}
	}
	switch {
	case shared != nil:
		maps.Copy(support, shared.finish(files))
	case p.toOpenCL():
		p.followSplits(files)
	case p.units != nil:
		p.findUnitUsers(files)
	}
	if p.translateBuildFiles(files, support); p.units != nil {
		p.addLayerBuilds(files, support)
	}
	present := byOldPath(files)
	for _, path := range slices.Sorted(maps.Keys(support)) {
		c := present[path]
		if c == nil {
			c = &Change{NewPath: path, Mode: 0o644}
			files = append(files, c)
		}
		// An earlier translation's copy may be there, even if it is ignored or not asked for.
		if c.Before, err = os.ReadFile(p.full(path)); err == nil {
			c.OldPath = path
		}
		if c.After, c.role = support[path], supportHeader; bytes.Equal(diff.ToLF(c.Before), c.After) {
			c.After = c.Before // git has converted its line ends
		}
	}
	return files, nil
}

// take stores a source's translation, and reports whether there is one.
func (p *Plan) take(c *Change, result *translate.Result) bool {
	if result.Source == nil {
		c.NewPath, c.role, c.Diagnostics = c.OldPath, unreadable, result.Diagnostics
		return false
	}
	// A program loads its OpenCL C as text, whichever vendor the rest is for.
	if result.From == ast.OpenCL && p.options.Translate.From != ast.OpenCL && !slices.Contains(p.options.Only, c.OldPath) {
		c.set(result.Source, result.Source)
		return false
	}
	c.Diagnostics = slices.DeleteFunc(result.Diagnostics, func(d diag.Diagnostic) bool { return d.Name == report.EmptyFile.Name })
	if result.Files == nil {
		c.set(result.Source, result.Source)
		return false
	}
	if c.NewPath = result.Files[0].Path; p.options.Edits {
		c.Edits = result.Files[0].Edits()
	}
	if c.set(result.Source, result.Files[0].Text); c.Differs() {
		p.trace(c, result.Files[0], result)
	}
	return true
}

// trace notes what a translated file is made from.
func (p *Plan) trace(c *Change, file translate.File, result *translate.Result) {
	// The units of an OpenCL host program's kernels keep no origins.
	if c.Access = p.sources.Access(result.Reads...); p.options.Origins && (c.origin == "" || p.toOpenCL()) {
		c.made = new(file)
	}
}

// set keeps no content for a file that nothing happens to, since most of a tree may be so.
func (c *Change) set(before, after []byte) {
	if c.Before, c.After = before, after; !c.Differs() && len(c.Diagnostics) == 0 {
		c.Before, c.After, c.Edits = nil, nil, nil
	}
}

func (p *Plan) translateBuildFiles(files []*Change, support map[string][]byte) {
	root, _ := filepath.Abs(p.Root) // the walk has done this
	options := buildfile.Options{From: p.options.Translate.From, To: p.options.Translate.To, OffloadArch: p.options.Translate.OffloadArch, HIPVersion: p.options.Translate.HIPVersion, SingleSource: p.options.SingleSource, TorchScripts: p.scripts, Renames: p.renames, Kernels: p.kernels, Units: p.units}
	var paths []string
	for _, c := range files {
		if options.SingleSource && p.testsPlatform(c) {
			options.TestsPlatform = append(options.TestsPlatform, c.OldPath)
		}
		if c.OldPath == c.NewPath {
			if options.Kept = append(options.Kept, c.OldPath); p.toOpenCL() && c.role == source && dialect.OfPath(c.OldPath) != 0 || p.keepsName[c.OldPath] || c.role == ownPath {
				options.Included = append(options.Included, c.OldPath)
			}
		}
		// A makefile may include a file of any name.
		if c.role == buildFile || c.role == other && c.Mode.IsRegular() && !p.leavesOut(filepath.Join(root, filepath.FromSlash(c.OldPath))) {
			paths = append(paths, c.OldPath)
		}
	}
	present, texts := byOldPath(files), map[string][]byte{}
	read := func(path string) []byte {
		text, err := os.ReadFile(p.full(path))
		if err != nil {
			p.cannotRead(present[path], err)
			return nil
		}
		texts[path] = text
		return text
	}
	for path, result := range buildfile.Translate(paths, read, options) {
		if path == buildfile.ModulePath && options.SingleSource {
			support[path] = diff.ToLF(result.Text)
			continue
		}
		for i := range result.Diagnostics {
			result.Diagnostics[i].File = p.full(path)
		}
		c := present[path]
		c.role, c.Diagnostics = buildFile, result.Diagnostics
		c.set(texts[path], result.Text)
	}
}

func (p *Plan) cannotRead(c *Change, err error) {
	c.role = unreadable
	c.Diagnostics = append(c.Diagnostics, aboutFile(p.full(c.OldPath), report.Unread, diag.Error, "cannot read it: "+cause(err).Error()))
}

// aboutFile makes a diagnostic about a file as a whole.
func aboutFile(path string, kind *report.Kind, severity diag.Severity, message string) diag.Diagnostic {
	return aboutText(path, nil, report.Entry{Kind: kind, Severity: severity, Message: message})
}

func aboutText(path string, text []byte, entry report.Entry) diag.Diagnostic {
	log := report.NewLog(path, string(text))
	log.Entries = append(log.Entries, entry)
	return log.Diagnostics()[0]
}

// cause drops the operation and path from an error.
func cause(err error) error {
	if failure := (*fs.PathError)(nil); errors.As(err, &failure) {
		return cause(failure.Err)
	}
	if failure := (*os.LinkError)(nil); errors.As(err, &failure) {
		return cause(failure.Err)
	}
	return err
}
