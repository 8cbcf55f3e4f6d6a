package report

// Diagnostics about OpenCL C as the source.
var (
	OpenCLOnly = kind(Kind{
		Name:    "opencl-only",
		Summary: "A part of OpenCL C has no translation to CUDA or HIP.",
		Detail: "Pipes, blocks, device-side enqueue, multisample images and " +
			"vendors' extensions are left as they are, so the output does not build until you replace them.",
		Advice: "rewrite this part for the target",
	})
	InvalidOpenCL = kind(Kind{
		Name:       "invalid-opencl",
		Summary:    "The source breaks a rule of OpenCL C that CUDA and HIP would not enforce.",
		Detail:     "Examples are a write to constant memory, a pointer given another address space, and a lane beyond a vector's end.",
		Advice:     "correct the OpenCL source, and translate again",
		EveryPlace: true,
	})
	NotCXX = kind(Kind{
		Name:       "not-c++",
		Summary:    "A construct of C has no form in C++ that kernport can put in its place.",
		Detail:     "OpenCL C builds on C99, and CUDA and HIP on C++. Most differences are translated; the message names one that is not.",
		Advice:     "rewrite it in the source, and translate again",
		EveryPlace: true,
	})
	LocalSizes = kind(Kind{
		Name:    "local-sizes",
		Summary: "A kernel with several __local parameters now takes their sizes.",
		Detail: "CUDA and HIP give a launch one block of dynamic shared memory. Each __local parameter becomes a size_t, " +
			"which takes the size that clSetKernelArg was given, and the kernel divides the block by them.",
		Advice: "pass each size in bytes, and launch with their sum as the shared memory size",
		Risk:   MayGoWrong,
	})
	FixedOptions = kind(Kind{
		Name:    "fixed-options",
		Summary: "The translation of OpenCL C holds only for the -D options that it was given.",
		Detail: "A name that ## or -D makes cannot be translated where it is written. kernport expands those uses, defines " +
			"the macro in the file, or keeps only the #if branches that are taken.",
		Advice: "translate again whenever the -D options change",
	})
	UntranslatedHeader = kind(Kind{
		Name:    "untranslated-header",
		Summary: "An included file holds OpenCL C, and is not among the inputs.",
		Detail:  "Included files are read for their names. Only those that are given as inputs are translated.",
		Advice:  "translate it in the same command, with --out-dir",
		Risk:    MayNotBuild,
	})
)
