package runtimeoveropencl

import (
	"io/fs"
	"path"
	"regexp"
	"strings"
	"testing"
)

func everyFile() map[string]string {
	paths := []string{folder + "stubs.h", DeclaredEntries}
	for include := range headers {
		name, _ := Header(include)
		paths = append(paths, name)
	}
	return Files(paths...)
}

func TestFilesAreClosedAndComplete(t *testing.T) {
	files := everyFile()
	quoted := regexp.MustCompile(`#\s*include "(.*)"`)
	for name, text := range files {
		for _, include := range quoted.FindAllStringSubmatch(text, -1) {
			if files[path.Join(path.Dir(name), include[1])] == "" {
				t.Errorf("%s includes %s, which is not written", name, include[1])
			}
		}
	}
	err := fs.WalkDir(embedded, "include", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && files[folder+strings.TrimPrefix(name, "include/")] == "" {
			t.Errorf("no header leads to %s", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestOnlyWhatIsNeededIsWritten(t *testing.T) {
	name, _ := Header("cuda.h")
	for file := range Files(name, "opencl/absent.h", "../go.mod") {
		if regexp.MustCompile(`hip|half|nvptx|absent|go.mod`).MatchString(file) {
			t.Errorf("%s is written", file)
		}
	}
	if name, ok := Header("cublas_v2.h"); ok {
		t.Errorf("cuBLAS is %s", name)
	}
}

func TestHas(t *testing.T) {
	for want, names := range map[bool]string{
		true: `cudaMalloc hipMalloc cudaMemcpy3DAsync cudaGetDeviceProperties cudaLaunchKernel cudaGetErrorString cudaStream_t
			cudaSuccess hipHostMallocMapped hipLaunchKernelGGL make_cudaExtent dim3 float4 __half __float2half cuCaddf CUDART_PI_F rsqrtf
			cudaArray_t cudaCreateTextureObject`,
		false: `cudaGraphLaunch cudaGraphInstantiate cudaGraph_t cudaStreamBeginCapture cudaStreamCaptureModeGlobal cudaMipmappedArray_t
			cudaLaunchCooperativeKernel cudaBindSurfaceToArray cudaDeviceGetPCIBusId cudaConfigureCall hipModuleLoad cuInit malloc size_t x`,
	} {
		for name := range strings.FieldsSeq(names) {
			if Has(name) != want {
				t.Errorf("Has(%q) is %v", name, !want)
			}
		}
	}
}
