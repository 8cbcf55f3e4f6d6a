package report

// Diagnostics of translations to OpenCL.
var (
	HostCode = kind(Kind{
		Name:    "host-code",
		Summary: "Towards OpenCL, a single output holds only the kernels and what they use.",
		Detail:  "The host code is a file of its own, which is written when the output is a folder.",
		Advice:  "use --out-dir to get the host code too",
	})
	NeedsCompile = kind(Kind{
		Name:    "needs-compile",
		Summary: "The kernels use C++, so they become C++ for OpenCL, which must be compiled before the program runs.",
		Detail: "OpenCL drivers build only OpenCL C from source. `kernport compile` builds the kernels that the host code " +
			"launches to SPIR-V, and puts that in the unit's object. The program then runs without kernport.",
		Advice: "build this unit's host code with `kernport compile`",
		Risk:   MayNotBuild,
	})
	OmittedBranch = kind(Kind{
		Name:    "omitted-branch",
		Summary: "An #if branch of device code is left out of the OpenCL output.",
		Detail:  "It is not taken with the -D flags given, and could not be translated beside the one that is. An #error stands in its place.",
		Advice:  "if you build with this branch, translate with its -D flags",
	})
	MissingInclude = kind(Kind{
		Name:    "missing-include",
		Summary: "A header that the kernels may need was not found.",
		Detail:  "The kernels' file holds the device code of the unit's headers too, so they must be read.",
		Advice:  "pass its folder with -I",
		Risk:    MayNotBuild,
	})
	NoOpenCL = kind(Kind{
		Name:    "no-opencl",
		Summary: "The code uses something that is not translated to OpenCL.",
		Detail: "That covers cubemaps and mipmaps, the toolkit's libraries, graphs, launches from device code, recursion, " +
			"virtual functions, pointers to functions and the device's heap. For OpenCL C 1.2 it covers C++ too.",
		Advice: "write it with what OpenCL has; docs/to-opencl.md lists that",
	})
	AddressSpace = kind(Kind{
		Name:    "address-space",
		Summary: "A pointer or variable has no address space that the target allows.",
		Detail: "A pointer in OpenCL C 1.2 points into one space only. Later versions have generic pointers, but not " +
			"into constant memory. No dialect lets device code write to constant memory.",
		Advice:     "use a pointer for each space, or a later --cl-std",
		EveryPlace: true,
		Risk:       MayGoWrong,
	})
	KernelInterface = kind(Kind{
		Name:    "kernel-interface",
		Summary: "The host must call a translated kernel differently.",
		Detail: "Dynamic shared memory becomes a last parameter of the kernel, whose size the host sets with " +
			"clSetKernelArg. A kernel whose name OpenCL reserves gets an underscore after it.",
		Advice: "change the host's call to match",
		Risk:   MayGoWrong,
	})
	DivergentBarrier = kind(Kind{
		Name:    "divergent-barrier",
		Summary: "Threads rely on one another in a way that OpenCL leaves undefined.",
		Detail: "In OpenCL every work-item must come to every barrier and warp function. kernport rewrites returns, branches " +
			"and loops around them with flags, and reports the places where it cannot.",
		Advice:     "move the call where all threads come to it, and put the condition around the work",
		EveryPlace: true,
		Risk:       MayGoWrong,
	})
	SpinWait = kind(Kind{
		Name:    "spin-wait",
		Summary: "A loop waits for another thread, and may never end in OpenCL.",
		Detail: "A GPU holds many blocks at once. An OpenCL device may run only a few at a time, and a block's threads in " +
			"turn, so the thread that is waited for may never start. On a GPU whose lanes run in step, the lane that wins " +
			"a lock cannot leave the loop without the others.",
		Advice:     "split the kernel at the wait, or use a barrier within a block",
		EveryPlace: true,
		Risk:       MayGoWrong,
	})
	NotROCm = kind(Kind{
		Name:    "not-on-rocm",
		Summary: "HIP code would not build under ROCm, or would never end on AMD's GPUs.",
		Detail: "Only `kernport run --lanes 64` and `kernport compare` report it, since they stand in for such a GPU. It covers " +
			"a mask of 32 bits, inline PTX, a name or header that only CUDA has, and a lock that the lanes of a wavefront wait for.",
		Advice:     "replace it, or let kernport translate the CUDA source",
		EveryPlace: true,
	})
	Precision = kind(Kind{
		Name:    "precision",
		Summary: "Float division and square root are less exact in OpenCL by default.",
		Detail:  "nvcc and hipcc round them correctly. OpenCL allows 2.5 and 3 ulp unless the build asks for more.",
		Advice:  "build the kernels with -cl-fp32-correctly-rounded-divide-sqrt",
		Risk:    MayGoWrong,
	})
)

// Diagnostics about shadows.
var (
	ShadowMisuse = kind(Kind{
		Name:    "shadow-misuse",
		Summary: "A device shadow is declared or used in a way that has no meaning.",
		Detail: "A device shadow is a global variable that lives on the host. Device code may use its address and its " +
			"size, and not its value. It cannot be a local, nor have an address space of its own.",
		Advice:     "copy the value to a __device__ variable, or pass it as an argument",
		EveryPlace: true,
	})
	HostShadowUse = kind(Kind{
		Name:    "host-shadow-use",
		Summary: "Host code uses a device variable directly.",
		Detail:  "On the host, that name is a shadow with no value, whose address only serves as a key for the symbol calls.",
		Advice:  "copy it with the runtime's symbol calls",
		Risk:    MayGoWrong,
	})
)
