package report

// Diagnostics about a migration, and about the comments that steer a translation.
var (
	Link = kind(Kind{
		Name:    "symlink",
		Summary: "A symbolic link loops, leads out of the tree, or shows a source from another folder.",
		Detail:  "A migration keeps links as links. It translates nothing through them, and writes nothing through them.",
		Advice:  "replace the link with what it leads to, or migrate a folder that holds both",
	})
	StaleName = kind(Kind{
		Name:    "stale-name",
		Summary: "A file that is not translated names a source that is renamed.",
		Detail:  "Includes and build files are updated. Scripts and excluded files stay as they are.",
		Advice:  "write the new name here, or pass --keep-names",
		Risk:    MayNotBuild,
	})
	OwnPathGap = kind(Kind{
		Name:    "own-path-gap",
		Summary: "A project's own HIP path does not cover one of its units.",
		Detail: "The unit uses something of CUDA's that the project's headers give no meaning for HIP. It is left as it is if " +
			"nine units in ten are covered, and is otherwise translated under its name.",
		Advice: "if the build for HIP compiles it, add the name to the project's mappings, or pass --ignore-own-path",
		Risk:   MayNotBuild,
	})
	Conflict = kind(Kind{
		Name:    "conflict",
		Summary: "The port was edited by hand where its source has changed too.",
		Detail: "A text file gets both versions between git's markers, and is reported until they are gone. " +
			"A binary or large file, or a link, stays as it is in the port, and is reported until it is deleted, equals upstream's, or is named by `--resolved`.",
		Advice: "keep what is right, and remove the markers",
	})
	KeptFile = kind(Kind{
		Name:    "kept-file",
		Summary: "A file was removed on one side of a migration and changed on the other, so it is kept.",
		Detail:  "If its source is gone, this is said and `--check` fails until the file is deleted, or is named by `--resolved`.",
		Advice:  "delete it if it is not needed",
	})
	Unverified = kind(Kind{
		Name:    "verify",
		Summary: "`migrate --verify` could not compile a translated unit.",
		Detail:  "Units are compiled one by one, with the -I and -D of the command line, kernport.toml and compile_commands.json.",
		Advice:  "fix it in the source or the port, or pass the -I and -D that its build uses",
		Risk:    MayNotBuild,
	})
	Control = kind(Kind{
		Name:       "control-comment",
		Summary:    "A comment that starts with `kernport:` has no effect.",
		Detail:     "The comments are `kernport:off`, `kernport:on`, and `kernport:ignore` with the names of diagnostics.",
		Advice:     "correct the comment, or remove it",
		EveryPlace: true,
	})
)
