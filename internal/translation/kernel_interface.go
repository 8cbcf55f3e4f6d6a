package translation

// A KernelInterface says how to launch a kernel that came from OpenCL C.
//
// The output takes the Parameters in order, and then a kernport_launch of opencl_launch.h. A kernel's only
// LocalParameter is left out, and its size is the launch's shared memory size. If there are several, each
// takes its size as a size_t, and the shared memory size is their sum, with each rounded up to LocalAlignment.
type KernelInterface struct {
	// Name is the kernel's in OpenCL C, and OutputName its name in the output.
	Name, OutputName string
	Parameters       []KernelParameter
	LocalAlignment   int
	// RequiredSize is what reqd_work_group_size gives, or zeros.
	RequiredSize [3]int
}

// A KernelParameter is one of a kernel's parameters in OpenCL C.
type KernelParameter struct {
	Name string
	Kind ParameterKind
}

// A ParameterKind says what clSetKernelArg is given for a parameter.
type ParameterKind uint8

// The kinds, with what the output takes for each.
const (
	ValueParameter   ParameterKind = iota // the same bytes
	BufferParameter                       // a device pointer
	LocalParameter                        // see KernelInterface
	ImageParameter                        // the bytes of a kernport_image
	SamplerParameter                      // a kernport_sampler
)
