package report

// Diagnostics about what a translation cannot keep.
var (
	NoEquivalent = kind(Kind{
		Name:    "no-equivalent",
		Summary: "A name or header has no counterpart in the target.",
		Detail: "It is left as it is, so the output does not build until you replace it. Under a guard for the " +
			"source's compiler, with an #else branch or inside a function, it is left to that compiler without an error.",
		Advice: "replace it, or put it under a guard for the source's compiler",
	})
	NeedsRelease = kind(Kind{
		Name:    "needs-release",
		Summary: "A name is missing from some supported releases of the target.",
		Detail: "By default this is said of names that HIP 6.4 or CUDA 11 lacks. --hip-version and " +
			"--cuda-version name the oldest release that you build with.",
		Advice: "pass --hip-version or --cuda-version if you build with such a release",
		Risk:   MayNotBuild,
	})
	Differs = kind(Kind{
		Name:    "differs",
		Summary: "A counterpart builds, but does not mean quite the same.",
		Detail:  "The message says how the two differ.",
		Advice:  "check that the program does not depend on the difference",
	})
	NameClash = kind(Kind{
		Name:    "name-clash",
		Summary: "A name of yours is taken in the target.",
		Detail:  "kernport does not rename what you declared, since other files may refer to it.",
		Advice:  "rename yours",
		Risk:    MayNotBuild,
	})
	CollapsedName = kind(Kind{
		Name:    "collapsed-name",
		Summary: "Two CUDA values that a switch tells apart are one value in HIP.",
		Detail: "The later label gets a value of its own, so that the switch builds and each name still selects its " +
			"branch. HIP itself only ever gives the first.",
		Advice: "merge the two branches",
	})
	MacroExpanded = kind(Kind{
		Name:    "macro-expanded",
		Summary: "One use of a macro was replaced by its expansion.",
		Detail: "The macro builds a name with ##, and no edit of its body or arguments gives the target's name for " +
			"this use. The expansion has the definitions that are in force with no -D flags.",
		Advice:     "review the expansion, or let the macro take the whole name",
		EveryPlace: true,
	})
	WarpWidth = kind(Kind{
		Name:    "warp-width",
		Summary: "The code depends on the number of lanes in a warp.",
		Detail: "NVIDIA's warps have 32 lanes, and AMD's wavefronts 32 or 64. Towards HIP, each half of a wavefront " +
			"acts as a 32-lane warp: shuffles, votes, masks, warpSize and the host's queries all agree on 32. " +
			"--warp-size native uses whole wavefronts instead, as does a program whose own code for AMD counts on them. " +
			"Towards CUDA, two warps act as one wavefront in a file that counts on 64 lanes, and a shuffle or vote there " +
			"that only part of a block may reach is an error.",
		Advice:     "check literal lane counts and masks",
		OncePerRun: true,
	})
	LaunchBounds = kind(Kind{
		Name:    "launch-bounds",
		Summary: "A tuning argument of a kernel was dropped.",
		Detail: "The second argument of __launch_bounds__ counts blocks per multiprocessor in CUDA, and wavefronts per " +
			"execution unit in HIP. HIP has no third argument, and no __maxnreg__. They affect speed only.",
		Advice:     "if the kernel is slow, tune its occupancy again on the target",
		OncePerRun: true,
		Risk:       SpeedOnly,
	})
	FeatureTest = kind(Kind{
		Name:    "feature-test",
		Summary: "The code tests an architecture or toolkit number that the target does not have.",
		Detail: "It becomes a macro of kernport/version.h that stands for a current release: architecture 800, " +
			"CUDA 12.0 or HIP 6.2. That header says how to choose others. Nothing is said of a test that every later " +
			"release answers alike, or that picks between two releases' forms of some code.",
		Advice: "check that the branch taken suits the target",
	})
	VendorBranch = kind(Kind{
		Name:       "vendor-branch",
		Summary:    "An #if branch cannot be translated, so it is left to the source's compiler.",
		Detail:     "Its condition keeps the source's macros, which the target does not define. The target takes the other branch, if any.",
		Advice:     "check that the other branch is right on the target's devices",
		EveryPlace: true,
		Risk:       MayGoWrong,
	})
	OwnSwitch = kind(Kind{
		Name:    "own-switch",
		Summary: "A macro of yours chooses between CUDA and HIP, and the file now defines it.",
		Detail: "The code has a branch for the target behind a macro such as USE_ROCM. Both branches stay as they are, " +
			"and the macro is defined for the target's compiler at the top of each file that tests it.",
		Advice:     "define it in your build too, so that every file sees it",
		OncePerRun: true,
		Risk:       MayNotBuild,
	})
	InlinePTX = kind(Kind{
		Name:    "inline-ptx",
		Summary: "An asm statement has an instruction that cannot be written in C++ for the target.",
		Detail: "Lane ids and masks, bit fields, permutes, clocks, approximate math, cached loads and stores, fences " +
			"and plain arithmetic become C++. Other instructions, and AMD's assembly, are left as they are.",
		Advice:     "write it in C++, or guard it with #ifdef __CUDACC__",
		EveryPlace: true,
	})
	MatrixCores = kind(Kind{
		Name:    "matrix-cores",
		Summary: "A product for NVIDIA's tensor cores is computed with plain arithmetic.",
		Detail: "nvcuda::wmma and PTX's mma keep their values and the layout of their fragments. Lanes pass them by shuffles, which is " +
			"much slower than matrix instructions. Fragments of less than a byte are an error.",
		Advice:     "where its speed matters, call the target's BLAS, or write a version for its matrix cores",
		OncePerRun: true,
		Risk:       SpeedOnly,
	})
	SourceInString = kind(Kind{
		Name:    "source-in-string",
		Summary: "Kernel source, PTX or an option for run-time compilation is not translated.",
		Detail: "In a program that uses NVRTC or hiprtc, the kernels in the inputs' strings and files are translated. " +
			"Other strings are data, and stay as they are.",
		Advice: "put the source in a file of the tree that the program reads, or port it by hand",
	})
	VectorLayout = kind(Kind{
		Name:    "vector-layout",
		Summary: "A vector type has another size or alignment in the target.",
		Detail: "double4 and the other four-lane vectors of 8-byte elements align to 16 bytes in CUDA and to 32 in HIP. " +
			"kernport keeps the layout of a struct, and the addresses that a cast takes. It cannot in C, or once a pointer is passed on.",
		Advice: "declare the member by itself, or copy the vector with memcpy in place of the cast",
		Risk:   MayGoWrong,
	})
	DependentType = kind(Kind{
		Name:    "dependent-type",
		Summary: "The instantiations of a template need different translations of one expression.",
		Detail:  "A template is translated once. kernport writes code that suits every type where it can, and here it cannot.",
		Advice:  "move the expression into a function that is overloaded for each type",
	})
	NvccOnly = kind(Kind{
		Name:    "nvcc-only",
		Summary: "nvcc takes this C++, and clang rejects it or reads it differently.",
		Detail:  "HIP is compiled by clang, which keeps closer to the standard. kernport rewrites such code where one edit keeps its meaning, and here none does.",
		Advice:  "write it in standard C++",
		Risk:    MayNotBuild,
	})
	OwnOperator = kind(Kind{
		Name:    "own-operator",
		Summary: "HIP's operator on a vector may be called in place of yours.",
		Detail: "Your operator is preferred when the arguments match it exactly. If a scalar has to be converted first, " +
			"HIP's own operator matches better, and works lane by lane.",
		Advice: "pass scalars of exactly the parameter's type, or give the function a name",
		Risk:   MayGoWrong,
	})
	MixedSign = kind(Kind{
		Name:    "mixed-sign",
		Summary: "min or max of a signed and an unsigned value differs for a negative one.",
		Detail:  "CUDA converts both to unsigned, and HIP keeps the sign. kernport keeps HIP's result, unless the call is of a template of yours.",
		Advice:  "cast one argument to the other's type",
		Risk:    MayGoWrong,
	})
)
