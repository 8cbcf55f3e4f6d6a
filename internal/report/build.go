package report

// Diagnostics about build files.
var (
	BuildArch = kind(Kind{
		Name:    "build-arch",
		Summary: "A build file was given a default GPU architecture, since none was named.",
		Detail:  "One vendor's architectures say nothing about another's. The default is in a variable that the build's user can override.",
		Advice:  "pass --offload-arch, or set the variable when you build",
	})
	BuildFlag = kind(Kind{
		Name:    "build-flag",
		Summary: "A compiler flag was dropped, or became one that does not mean quite the same.",
		Detail:  "Flags for what the target's compiler does anyway, and those that do not change the program, are dropped without a word.",
		Advice:  "check whether the port needs tuning of its own",
	})
	BuildManual = kind(Kind{
		Name:    "build-manual",
		Summary: "A line of a build file needs porting by hand.",
		Detail: "It uses a library, tool or build step that the target has no match for, " +
			"or it is in a build system that is not edited, such as Meson. It is an error where it breaks the build, and a warning otherwise.",
		Advice:     "port this line by hand",
		EveryPlace: true,
		Risk:       MayNotBuild,
	})
)
