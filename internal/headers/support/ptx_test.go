//go:build toolchain

package support_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/ptx"
	"github.com/kernport/kernport/internal/toolchain"
)

// To record answers.tsv from real hardware, keep cases.inc, and on a machine with a GPU run what
// `nvcc -x cu -arch=native -DNATIVE -I between-cuda-and-hip -I DIR testdata/ptx/main.cpp` builds.
var ptxKeep = flag.String("ptx-keep", "", "a `DIR` to write the PTX test's cases.inc to")

// ptxKinds has the constraint and C++ type of each kind of operand in cases.tsv.
var ptxKinds = map[byte]struct{ constraint, cpp string }{
	'h': {"h", "uint16_t"}, 'H': {"h", "uint16_t"},
	'r': {"r", "uint32_t"}, 'P': {"r", "uint32_t"}, 'b': {"r", "uint32_t"}, 'i': {"r", "int32_t"},
	'l': {"l", "uint64_t"}, 'q': {"l", "int64_t"}, 'm': {"l", "uint64_t*"},
	'f': {"f", "float"}, 'a': {"f", "float"}, 'd': {"d", "double"},
}

func ptxRespell(code string, spellings map[string]string) string {
	return ptxWord.ReplaceAllStringFunc(code, func(word string) string {
		if spelling, ok := spellings[word]; ok {
			return spelling
		}
		return word
	})
}

func ptxLower(t *testing.T, template string, operands []ptx.Operand, values []string) string {
	t.Helper()
	lowered, err := ptx.Lower(template, operands, ptx.Options{InKernel: true})
	if err != nil {
		t.Fatalf("%s: %v", template, err)
	}
	var code strings.Builder
	for _, statement := range lowered.Statements {
		for _, piece := range statement {
			if code.WriteString(piece.Text); piece.Operand >= 0 {
				code.WriteString(values[piece.Operand])
			}
		}
		code.WriteString("; ")
	}
	return "{ " + code.String() + "}"
}

// ptxCase gives a case's entry in the table, and the body of its function.
func ptxCase(t *testing.T, signature, text string, spellings map[string]string) (entry, body string) {
	var operands []ptx.Operand
	var values, holes, outputs, inputs []string
	var kinds, before, after string
	for i, field := range strings.Fields(signature) {
		kind, value := field[len(field)-1], fmt.Sprint("v", i)
		constraint := field[:len(field)-1] + ptxKinds[kind].constraint
		if ptxKinds[kind].cpp == "" {
			kind, constraint, value = 'r', "n", field
		}
		if kind == 'm' {
			before += fmt.Sprintf("uint64_t* %s = t.memory; ", value)
		} else if constraint != "n" {
			before += fmt.Sprintf("auto %s = get<%s>(t.operand[%d]); ", value, ptxKinds[kind].cpp, i)
		}
		if binding := fmt.Sprintf("%q(%s)", constraint, value); strings.ContainsAny(field, "=+") {
			outputs = append(outputs, binding)
			after += fmt.Sprintf("t.operand[%d] = put(%s); ", i, value)
		} else {
			inputs = append(inputs, binding)
		}
		kinds += string(kind)
		operands = append(operands, ptx.Operand{Constraint: constraint})
		values, holes = append(values, value), append(holes, fmt.Sprint("%", i))
	}
	approximate := strings.Contains(text, ".approx") || strings.Contains(text, ".full")
	entry = fmt.Sprintf("{%q, %q, %d, %t}", signature+" "+text, kinds, len(outputs), approximate)

	native, isCPP := strings.CutPrefix(strings.ReplaceAll(text, "%", "v")+";", "c++ ")
	translated := ptxRespell(native, spellings)
	if !isCPP {
		if !strings.Contains(text, " ") {
			text += " " + strings.Join(holes, ", ") + ";"
		}
		native = fmt.Sprintf(`asm volatile(%q : %s : %s : "memory");`, text, strings.Join(outputs, ", "), strings.Join(inputs, ", "))
		translated = ptxLower(t, text, operands, values)
	}
	return entry, fmt.Sprintf("%s\n#ifdef NATIVE\n%s\n#else\n%s\n#endif\n%s", before, native, translated, after)
}

// ptxProgram writes cases.inc, and gives the arguments that build main.cpp around it.
func ptxProgram(t *testing.T) []string {
	var entries, functions, calls strings.Builder
	spellings, n := ptxShims(t), 0
	for _, row := range ptxRows(t, "testdata/ptx/cases.tsv") {
		for _, text := range ptxChoices(row[1]) {
			entry, body := ptxCase(t, row[0], text, spellings)
			fmt.Fprintf(&entries, "%s,\n", entry)
			fmt.Fprintf(&functions, "DEVICE __attribute__((noinline)) void case%d(Trial& t) {\n%s\n}\n", n, body)
			fmt.Fprintf(&calls, "case %d: return case%d(t);\n", n, n)
			n++
		}
	}
	dir := t.TempDir()
	if *ptxKeep != "" {
		dir = *ptxKeep
	}
	code := fmt.Sprintf("const Case cases[] = {\n%s};\n%sDEVICE void run(int index, Trial& t) {\nswitch (index) {\n%s}\n}\n", &entries, &functions, &calls)
	if err := os.WriteFile(filepath.Join(dir, "cases.inc"), []byte(code), 0o644); err != nil {
		t.Fatal(err)
	}
	return []string{"-Ibetween-cuda-and-hip", "-I" + dir, "testdata/ptx/main.cpp"}
}

func TestPTXComputesTheRecordedAnswers(t *testing.T) {
	want := map[string]string{}
	program := ptxProgram(t)
	for _, row := range ptxRows(t, "testdata/ptx/answers.tsv") {
		want[row[0]] = row[1]
	}
	out := toolchain.Host.Execute(t, ".", append(program, "-fsanitize=shift,signed-integer-overflow,float-cast-overflow", "-fno-sanitize-recover")...)
	for line := range strings.Lines(out) {
		name, got, _ := strings.Cut(strings.TrimSpace(line), "\t")
		if got != want[name] && !ptxClose(name, got, want[name]) {
			t.Errorf("%s\n got %s\nwant %s", name, got, want[name])
		}
		delete(want, name)
	}
	if len(want) > 0 {
		t.Errorf("recorded, but not run: %v", want)
	}
}

// ptxClose compares the samples of an approximate instruction, which follow their kind.
func ptxClose(name, got, want string) bool {
	if !strings.Contains(got, " ") || len(strings.Fields(got)) != len(strings.Fields(want)) {
		return false
	}
	relative, absolute := 2e-6, 3e-45
	switch {
	case strings.Contains(name, "f16"):
		relative, absolute = 2e-3, 1e-7
	case strings.Contains(name, "tanh"):
		relative = 5e-4
	case strings.Contains(name, "lg2"), strings.Contains(name, "sin"), strings.Contains(name, "cos"):
		absolute = 1e-6
	}
	wanted := ptxSamples(want)
	for i, x := range ptxSamples(got) {
		y := wanted[i]
		near := !math.IsInf(y, 0) && math.Abs(x-y) <= absolute+relative*math.Abs(y)
		if x != y && !near && (!math.IsNaN(x) || !math.IsNaN(y)) {
			return false
		}
	}
	return true
}

func ptxSamples(answers string) (values []float64) {
	half := func(bits uint64) float64 {
		// A half's fields, moved to a float's places, are 2^112 too small.
		moved := uint32(bits&0x8000<<16 | bits&0x7fff<<13)
		if bits&0x7c00 == 0x7c00 {
			moved |= 0x7f800000
		}
		return math.Ldexp(float64(math.Float32frombits(moved)), 112)
	}
	for field := range strings.FieldsSeq(answers[1:]) {
		bits, _ := strconv.ParseUint(field, 16, 64)
		switch answers[0] {
		case 'f':
			values = append(values, float64(math.Float32frombits(uint32(bits))))
		case 'd':
			values = append(values, math.Float64frombits(bits))
		default:
			values = append(values, half(bits), half(bits>>16))
		}
	}
	return values
}

func TestPTXCasesBuildForAMD(t *testing.T) {
	toolchain.HIPCC.Run(t, ".", append(ptxProgram(t), "-std=c++11", "-O1", "--cuda-device-only", "-c", "-o", filepath.Join(t.TempDir(), "o"))...)
}

// ptxStatements writes the statements.inc of device.cpp, and gives the arguments that build it.
func ptxStatements(t *testing.T) []string {
	var code strings.Builder
	for _, s := range []struct{ template, bindings string }{
		{"mov.u32 %0, %%<laneid,warpid,smid,lanemask_ge,clock,tid.x,nctaid.z>;", "=r:out[0]"},
		{"mov.u64 %0, %%<clock64,globaltimer>;", "=l:wide[0]"},
		{"mov.u32 %0, WARP_SZ; activemask.b32 %1; bar.warp.sync %1; bar.sync 0;", "=r:out[1] =r:out[2]"},
		{"bfe.u32 %0, %1, %2, 4;", "=r:*flag r:threadIdx.x r:*flag"},
		{"ld.global.cg.v4.u32 {%0, %1, %2, %3}, [%4];", "=r:v.x =r:v.y =r:v.z =r:v.w l:vector"},
		{"ld.acquire.gpu.u64 %0, [%1+8];", "=l:node l:list"},
		{"st.volatile.u32 [%0], %1;", "l:flag r:blockIdx.x"},
		{"st.u64 [%0], %1; st.u32 [%1], %2;", "l:wide[1] l:out r:threadIdx.y"},
		{"{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.<all,any,uni>.pred p, p, 0xffffffff; vote.sync.ballot.b32 %0, !p, 0xff; }", "+r:out[3]"},
		{"nanosleep.u32 %0; { .reg .pred p; setp.eq.u32 p, %0, 7; @p <trap,brkpt,exit>; }", "r:out[4]"},
	} {
		var operands []ptx.Operand
		var values []string
		for binding := range strings.FieldsSeq(s.bindings) {
			constraint, value, _ := strings.Cut(binding, ":")
			operands, values = append(operands, ptx.Operand{Constraint: constraint}), append(values, value)
		}
		for _, template := range ptxChoices(s.template) {
			code.WriteString(ptxLower(t, template, operands, values) + "\n")
		}
	}
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "statements.inc"), []byte(code.String()), 0o644); err != nil {
		t.Fatal(err)
	}
	return []string{"-Ibetween-cuda-and-hip", "-I" + dir, "testdata/ptx/device.cpp"}
}

func TestPTXAndIntrinsicsBuildWithHIPCC(t *testing.T) {
	program := append(ptxStatements(t), "-std=c++11", "-Wall", "-Wextra", "-Werror", "-Wno-unused-command-line-argument")
	toolchain.HIPCC.Run(t, ".", append(program, "--cuda-host-only", "-fsyntax-only")...)
	assembly := toolchain.HIPCC.Run(t, ".", append(program, "--cuda-device-only", "-S", "-o", "-")...)
	_, coherent, _ := strings.Cut(assembly, "\ncoherent:")
	if coherent, _, _ = strings.Cut(coherent, "s_endpgm"); !strings.Contains(coherent, " glc") {
		t.Errorf("__ldcg may read the first-level cache:\n%s", coherent)
	}
}

func TestPTXAndIntrinsicsBuildWithNVCC(t *testing.T) {
	toolchain.NVCC.Run(t, ".", append(ptxStatements(t), "-Werror=all-warnings", "-c", "-o", filepath.Join(t.TempDir(), "o"))...)
}

func TestAMDIntrinsics(t *testing.T) {
	toolchain.Host.Execute(t, ".", "-std=c++11", "-Ibetween-cuda-and-hip", "testdata/ptx/amdgcn.cpp")
}
