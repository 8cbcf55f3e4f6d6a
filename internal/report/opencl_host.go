package report

// Diagnostics about OpenCL host programs.
var (
	NotInLayer = kind(Kind{
		Name:    "not-in-layer",
		Summary: "An OpenCL host program uses something that the layer over CUDA and HIP does not have.",
		Detail: "Pipes, queues on the device, sharing with graphics APIs, vendors' extensions, sub-devices, intermediate " +
			"languages, native kernels and libraries that run on a real OpenCL are left as they are, so the output does not build.",
		Advice: "rewrite this part, or put it under an #ifdef",
	})
	BuildOption = kind(Kind{
		Name:    "build-option",
		Summary: "A host program builds its kernels with an option that is not known until it runs.",
		Detail: "Kernels are compiled ahead of time, once for each set of macros that the source or -D shows. If the program " +
			"asks for another set, clBuildProgram fails, with a log that says which.",
		Advice: "give the value with -D, and repeat that for each value that the program may ask for",
	})
	KernelSource = kind(Kind{
		Name:    "kernel-source",
		Summary: "The OpenCL C that a host program builds cannot be compiled ahead of time.",
		Detail: "Each piece of it must be a file among the inputs, or a string that shows in the source. Otherwise kernport.toml must name the pieces. " +
			"A port that is run with KERNPORT_SAVE_SOURCES=FOLDER saves there each text that it lacks, which can be named as the only piece.",
		Advice: "give its .cl files as inputs too, or list its kernel sources under [[programs]] in kernport.toml",
	})
)
