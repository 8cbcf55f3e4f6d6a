package support

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kernport/kernport/internal/headers/includes"
)

// RunTimeCalls is the header through which a program compiles kernels while it runs.
const RunTimeCalls = "rtc.h"

const (
	embeddedPrefix = "rtc_"
	traitsHeader   = "traits.h"
)

// forRunTime lists the headers that hiprtc can compile. The others need a library that it lacks, or are for host code.
var forRunTime = strings.Fields(`access.h aligned16.h any_vector.h atomics.h cached.h complex_math.h constants.h conversions.h conversions16.h
	cooperative_groups.h device_overloads.h dim3.h directed_rounding.h float16.h float_bits.h group_algorithms.h half.h half2_members.h
	half_comparisons.h hip_comparisons.h intrinsics.h min_max.h nv_atomic.h preferred.h ptx.h ptx_atomics.h ptx_float.h ptx_memory.h ptx_warp.h rounding.h
	shadow.h signed_lane.h simd.h surfaces.h textures.h traits.h uninitialized.h version.h warp.h warp_native.h`)

// Embedded names the header that holds another as text for hiprtc. It returns "" if hiprtc cannot compile that one.
func Embedded(header string) string {
	if !slices.Contains(forRunTime, header) {
		return ""
	}
	return embeddedPrefix + header
}

// IsBuiltIntoRTC reports whether a kernel that is compiled at run time may include one of HIP's headers.
func IsBuiltIntoRTC(path string) bool { return strings.Contains(Text(RunTimeCalls), `"`+path+`"`) }

// withoutLibrary respells what hiprtc lacks.
var withoutLibrary = strings.NewReplacer("std::", "kernport_std::", "INFINITY", "__builtin_inff()")

// embeddedText makes a header that Embedded names, or returns "".
func embeddedText(name string) string {
	header, isEmbedded := strings.CutPrefix(name, embeddedPrefix)
	if !isEmbedded || Embedded(header) == "" {
		return ""
	}
	needs := fmt.Sprintf("#include %q\n", Embedded(traitsHeader))
	text := includes.Without(Text(header), func(included string, quoted bool) bool {
		if quoted {
			needs += fmt.Sprintf("#include %q\n", embeddedPrefix+included)
		}
		return true
	})
	if header == traitsHeader {
		needs = fmt.Sprintf("#include %q\n", RunTimeCalls)
	} else {
		text = withoutLibrary.Replace(text)
	}
	stem := strings.TrimSuffix(name, ".h")
	return fmt.Sprintf("// %s as text, for the kernels that the program compiles while it runs.\n#ifndef KERNPORT_%s_H\n#define KERNPORT_%[2]s_H\n\n%s\n"+
		"static const kernport::rtc::Header kernport_%s(%[1]q, R\"kernport(\n%[5]s)kernport\");\n\n#endif\n", header, strings.ToUpper(stem), needs, stem, text)
}
