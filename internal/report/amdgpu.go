package report

// Diagnostics about AMD's GPUs and runtime.
var (
	GPULacks = kind(Kind{
		Name:    "gpu-lacks",
		Summary: "The code needs something that the GPU does not have.",
		Detail: "No GPU of AMD's launches kernels from device code. gfx942 and gfx950 have no textures or surfaces, " +
			"which is reported if --offload-arch names one of them; otherwise the compiler refuses the fetch.",
		Advice:     "read the data from ordinary memory, or build for another GPU",
		EveryPlace: true,
		Risk:       MayGoWrong,
	})
	GPULimit = kind(Kind{
		Name:    "gpu-limit",
		Summary: "A constant, a loop or a branch exceeds a limit of AMD's GPUs.",
		Detail: "A block has 64 KB of shared memory, or 160 KB on gfx950. A launch has fewer than 2^32 threads along a dimension. " +
			"The lanes of a wavefront leave a loop together, and take branches in turn, so one cannot wait there for another. Sizes that are known only at run time are not checked.",
		Advice:     "keep within the limit",
		EveryPlace: true,
		Risk:       MayGoWrong,
	})
	LastErrorCleared = kind(Kind{
		Name:    "last-error",
		Summary: "A check of the last error comes after a call that clears it before HIP 7.0.",
		Detail:  "CUDA keeps an error until it is read, and so does HIP from 7.0. Earlier releases give the status of the latest call.",
		Advice:  "check right after the launch, or pass --hip-version 7.0 if you build with that or later",
	})
)
