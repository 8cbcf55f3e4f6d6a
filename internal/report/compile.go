package report

// Diagnostics of the compile stage.
var (
	OffloadArch = kind(Kind{
		Name:    "offload-arch",
		Summary: "The unit has device code, and no --offload-arch says which GPU it is for.",
		Detail: "Other compilers pick a default, and the program fails when it is loaded on another GPU. An arch is needed for " +
			"a kernel's definition, an instantiated kernel template, and the definition of a __device__, __constant__ or " +
			"__managed__ variable; with -fgpu-rdc, also for a device function with external linkage.",
		Advice: "pass --offload-arch",
	})
)
