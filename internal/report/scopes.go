package report

// Diagnostics about fences and atomics.
var (
	NarrowedScope = kind(Kind{
		Name:    "narrowed-scope",
		Summary: "The target cannot order memory as widely as a fence or atomic asks.",
		Detail: "OpenCL C 1.2 has atomics for one device, and fences for one work-group. It has no system scope, " +
			"and nothing that orders memory between work-groups. The narrower form is written, and may race.",
		Advice: "pass --cl-std CL3.0, or use a narrower scope in the source",
		Risk:   MayGoWrong,
	})
	UnsupportedAtomic = kind(Kind{
		Name:    "unsupported-atomic",
		Summary: "An atomic has a type, place or form that OpenCL C lacks.",
		Detail: "OpenCL's atomics work on integers and floats of 32 or 64 bits, in global or local memory. " +
			"They are translated where they are called, with their arguments written out.",
		Advice: "rewrite it as a direct call on a 32-bit or 64-bit value",
		Risk:   MayGoWrong,
	})
	FeatureOff = kind(Kind{
		Name:    "feature-off",
		Summary: "The code needs an optional feature of OpenCL that -cl-ext turns off.",
		Detail: "A feature that -cl-ext or -D turns on is used with no check. For one that neither names, the " +
			"output stops its own build on a device that lacks it.",
		Advice: "turn the feature on if the device has it, or change the code that needs it",
	})
)
