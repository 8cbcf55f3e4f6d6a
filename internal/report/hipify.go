package report

// ROCName is the one diagnostic that only `kernport hipify` gives.
var ROCName = kind(Kind{
	Name:    "roc-name",
	Summary: "Under `hipify -roc`, a library's name has no match in the ROCm library beneath HIP's.",
	Detail:  "It gets HIP's name if there is one. HIP's library takes handles and types of its own, which do not mix with the others.",
	Advice:  "port this use by hand, or leave out -roc",
})
