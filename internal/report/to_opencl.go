package report

// Diagnostics of translations to OpenCL.
var (
	HostCode = kind(Kind{
		Name:    "host-code",
		Summary: "Towards OpenCL, only the kernels and what they use are written.",
		Detail:  "The host must build the .cl file, set the kernels' arguments and launch them through OpenCL's own API.",
		Advice:  "write the host side with OpenCL's API",
	})
	NoOpenCL = kind(Kind{
		Name:    "no-opencl",
		Summary: "Device code uses something that is not translated to OpenCL C.",
		Detail: "That covers C++ (templates, classes, references, overloads, lambdas, namespaces), recursion, warp " +
			"functions, half precision, textures, inline assembly and CUDA's libraries.",
		Advice: "write it in plain C, with what OpenCL C has",
	})
	AddressSpace = kind(Kind{
		Name:    "address-space",
		Summary: "A pointer or variable has no address space that the target allows.",
		Detail: "A pointer in OpenCL C 1.2 points into one space only. Later versions have generic pointers, but not " +
			"into constant memory. No dialect lets device code write to constant memory.",
		Advice:     "use a pointer for each space, or a later --cl-std",
		EveryPlace: true,
	})
	KernelInterface = kind(Kind{
		Name:    "kernel-interface",
		Summary: "The host must call a translated kernel differently.",
		Detail: "Dynamic shared memory becomes a last parameter of the kernel, whose size the host sets with " +
			"clSetKernelArg. A kernel whose name OpenCL reserves gets an underscore after it.",
		Advice: "change the host's call to match",
	})
	DivergentBarrier = kind(Kind{
		Name:    "divergent-barrier",
		Summary: "Threads rely on one another in a way that OpenCL leaves undefined.",
		Detail: "In CUDA and HIP a thread may return while others go on to a barrier, and older code lets the lanes of " +
			"a warp share volatile memory with no barrier at all. In OpenCL every work-item must reach every barrier.",
		Advice:     "keep all threads running, and put a condition around the work between the barriers",
		EveryPlace: true,
	})
	Precision = kind(Kind{
		Name:    "precision",
		Summary: "Float division and square root are less exact in OpenCL by default.",
		Detail:  "nvcc and hipcc round them correctly. OpenCL allows 2.5 and 3 ulp unless the build asks for more.",
		Advice:  "build the kernels with -cl-fp32-correctly-rounded-divide-sqrt",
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
	})
)
