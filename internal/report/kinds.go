package report

// A Kind is a class of diagnostic. Its name is a promise to users' scripts.
type Kind struct {
	Name string
	// Summary is one line; Detail is what `kernport explain` adds.
	Summary, Detail string
	Advice          string
	// EveryPlace is set if each occurrence is reported, and not only a file's first.
	EveryPlace bool
	// OncePerRun is set if a warning is about the whole program, so that other files do not repeat it.
	OncePerRun bool
	// Risk is what may come of a warning that is left alone.
	Risk Risk
}

// A Risk ranks warnings. The lowest is the worst.
type Risk int

// The risks. A kind that names none is to be checked.
const (
	MayGoWrong Risk = iota - 2
	MayNotBuild
	ToCheck
	SpeedOnly
)

// Kinds lists every kind, in the order of their declarations.
var Kinds []*Kind

func kind(k Kind) *Kind {
	Kinds = append(Kinds, &k)
	return &k
}

// Named returns the kind of a name. For an unknown name it returns one with nothing set.
func Named(name string) *Kind {
	for _, k := range Kinds {
		if k.Name == name {
			return k
		}
	}
	return &Kind{}
}

// Diagnostics about the input itself.
var (
	Unread = kind(Kind{
		Name:    "unreadable",
		Summary: "The file could not be opened or read.",
		Detail:  "The other files are still translated.",
		Advice:  "check its path and permissions",
	})
	NotText = kind(Kind{
		Name:    "not-text",
		Summary: "The file is binary, UTF-32, or UTF-16 that is damaged or has no byte order mark, so it is not read.",
		Detail:  "Source may be in UTF-8, UTF-16 with a mark, Latin-1, Shift-JIS, GBK or any other encoding that keeps ASCII as it is.",
		Advice:  "give a source file, saved as UTF-8",
	})
	EmptyFile = kind(Kind{
		Name:    "empty-file",
		Summary: "The file has nothing in it, and neither has its translation.",
		Detail:  "A shell redirection to the input, or a failed generator, often leaves such a file.",
		Advice:  "check that this is the file you meant",
	})
	Unclosed = kind(Kind{
		Name:    "unclosed",
		Summary: "A comment, raw string or bracket has no end, or a bracket has no start.",
		Detail: "The rest of the file is translated as far as it can be read. Brackets that #if branches " +
			"or macros leave open on purpose are not reported.",
		Advice: "close it, and translate again",
	})
	Limit = kind(Kind{
		Name:    "limit",
		Summary: "The input exceeds a limit of size, nesting or macro expansion.",
		Detail:  "A file may be 128 MiB, brackets may nest 1,000 deep and includes 500, a chain of operators or else-ifs may be 250,000 long, and one macro use may expand to 100,000 tokens.",
		Advice:  "split or simplify the code",
	})
	Unparsed = kind(Kind{
		Name:    "unparsed",
		Summary: "The parser skipped text that has GPU code in it.",
		Detail: "Names in skipped text are still translated, but calls, launches, asm and types there are not checked. " +
			"The usual cause is a macro from a header that was not found.",
		Advice: "review this text by hand, or pass -I for the header that defines its macros",
	})
	OtherLanguage = kind(Kind{
		Name:    "other-language",
		Summary: "fmt was given a file that is not of the C family, and leaves it as it is.",
		Detail:  "The name decides. The content does for standard input, and for a file with no extension or an unknown one.",
		Advice:  "leave it out, or if it is source, give it an extension such as .cu, .cl or .h",
	})
	Unformatted = kind(Kind{
		Name:    "unformatted",
		Summary: "fmt or --pretty could not format a file, so it keeps the source's layout.",
		Detail:  "The formatter refuses unbalanced text, and a .clang-format file that it cannot read.",
		Advice:  "fix what the message names, and run `kernport fmt` on the output",
	})
	Internal = kind(Kind{
		Name:    "internal",
		Summary: "kernport failed on this file, and wrote nothing for it.",
		Detail:  "This is a fault in kernport. The other files are still translated.",
		Advice:  "please report it, with the file",
	})
)
