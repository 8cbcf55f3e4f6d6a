//go:build toolchain

package translate_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/kernport/kernport/internal/front/sema"
)

var (
	builtinSeed  = flag.Uint64("opencl-seed", 1, "the seed of TestOpenCLBuiltinsAgree")
	builtinSweep = flag.Bool("opencl-sweep", false, "try each type of lane as a scalar and as a vector, and compile it for GPUs too")
)

const (
	samples = 128
	// sampleInts is the room for the widest vector.
	sampleInts = 32
	// trialsPerKernel keeps the compilers from taking time out of proportion.
	trialsPerKernel = 320
)

var (
	integerLanes = strings.Fields("char uchar short ushort int uint long ulong")
	realLanes    = strings.Fields("float double")
	laneGroups   = map[string][]string{"integer": integerLanes, "real": realLanes, "all": slices.Concat(integerLanes, realLanes)}
	widthGroups  = map[string][]int{"scalar": {1}, "vector": {2, 3, 4, 8, 16}, "even": {2, 4, 8, 16}, "few": {1, 2, 3, 4}, "space": {3, 4}}
)

// A trial is one expression on one type.
type trial struct {
	expression      string
	operand, result sema.Shape
	ulp             float64
}

// TestOpenCLBuiltinsAgree runs each built-in function and operator on edge values, natively and after translation.
func TestOpenCLBuiltinsAgree(t *testing.T) {
	useBackend(t)
	random := rand.New(rand.NewPCG(*builtinSeed, 0))
	all := slices.Concat(tableTrials(t, random), conversionTrials(random))
	slices.SortStableFunc(all, func(a, b trial) int { return strings.Compare(a.operand.String(), b.operand.String()) })
	t.Logf("%d trials of %d samples, with the seed %d", len(all), samples, *builtinSeed)
	for trials := range slices.Chunk(all, trialsPerKernel) {
		source, operands := trialKernel(trials, random)
		t.Run("from "+trials[0].operand.String(), func(t *testing.T) {
			t.Parallel()
			p := newProbe(t, source, len(trials)*samples*sampleInts)
			want := p.native()
			for way, got := range p.translated() {
				for i, each := range trials {
					each.compare(t, way, operands[each.operand.Element], got[i*samples*sampleInts:], want[i*samples*sampleInts:])
				}
			}
			if *builtinSweep {
				p.compileForGPUs()
			}
		})
	}
}

// tableTrials tries each row as a scalar and as a vector. Without the sweep, each type of lane gets one of the two.
func tableTrials(t *testing.T, random *rand.Rand) (trials []trial) {
	for line := range strings.Lines(readText(t, openCLValues+"/builtins.tsv")) {
		cells := strings.Split(strings.TrimSpace(line), "\t")
		if strings.HasPrefix(line, "#") {
			continue
		}
		ulp, _ := strconv.ParseFloat(cells[2], 64)
		widths, lanes := []int{1, 2, 3, 4, 8, 16}, []string(nil)
		for word := range strings.FieldsSeq(cells[0]) {
			if widthGroups[word] != nil {
				widths = widthGroups[word]
			} else if lanes = append(lanes, laneGroups[word]...); laneGroups[word] == nil {
				lanes = append(lanes, word)
			}
		}
		turn := random.IntN(2)
		for i, element := range lanes {
			chosen := slices.Compact([]int{widths[0], widths[len(widths)-1-random.IntN(max(len(widths)-1, 1))]})
			if !*builtinSweep && len(lanes) > 1 {
				chosen = chosen[(i/max(len(lanes)/4, 1)+turn)%len(chosen):][:1]
			}
			for _, width := range chosen {
				operand := sema.Shape{Element: element, Lanes: width}
				trials = append(trials, trial{spellFor(cells[3], operand), operand, sema.NamedShape(spellFor(cells[1], operand)), ulp})
			}
		}
	}
	return trials
}

// conversionTrials converts each type of lane to each other, with a random rounding. Only saturation defines every result.
func conversionTrials(random *rand.Rand) (trials []trial) {
	for _, from := range laneGroups["all"] {
		for _, to := range laneGroups["all"] {
			width := []int{1, 1, 2, 3, 4, 8, 16}[random.IntN(7)]
			operand, result := sema.Shape{Element: from, Lanes: width}, sema.Shape{Element: to, Lanes: width}
			name := "convert_" + result.String()
			if result.IsInteger() && (operand.IsFloat() || random.IntN(4) > 0) {
				name += "_sat"
			}
			if operand.IsFloat() || result.IsFloat() {
				name += []string{"", "_rte", "_rtz", "_rtp", "_rtn"}[random.IntN(5)]
			}
			trials = append(trials, trial{name + "(a)", operand, result, 0})
		}
	}
	return trials
}

var placeholder = regexp.MustCompile(`\b[TEISUBWF]\b|_[SU]\b|N(\b|_)`)

// spellFor puts a type and those beside it in place of the table's letters.
func spellFor(text string, s sema.Shape) string {
	signed := map[int]string{8: "char", 16: "short", 32: "int", 64: "long"}
	lanes := strings.TrimPrefix(s.String(), s.Element)
	names := map[string]string{
		"T": s.String(), "E": s.Element, "N": lanes, "I": "int" + lanes, "F": "float" + lanes, "S": signed[s.Bits()] + lanes,
		"U": "u" + signed[s.Bits()] + lanes, "B": signed[s.Bits()] + lanes, "W": strings.TrimSuffix(s.Element, signed[s.Bits()]) + signed[2*s.Bits()] + lanes,
	}
	if !s.IsVector() {
		names["B"] = "int"
	}
	return placeholder.ReplaceAllStringFunc(text, func(found string) string {
		letter := strings.Trim(found, "_")
		return strings.Replace(found, letter, names[letter], 1)
	})
}

// edgeValue returns the bits of a value for a lane.
func edgeValue(s sema.Shape, random *rand.Rand) uint64 {
	if s.IsInteger() {
		top := uint64(1) << (s.Bits() - 1)
		edges := []uint64{0, 1, 2, 7, 8, 31, 32, 33, 63, 64, 65, top, top - 1, top + 1, top >> 1, 255, 256, 65535, 1<<24 + 1, 1<<53 + 1, random.Uint64()}
		return edges[random.IntN(len(edges))] * []uint64{1, 1, math.MaxUint64}[random.IntN(3)] & (2*top - 1)
	}
	edges := []float64{0, 0.25, 0.5, 1, 1.5, 2, 2.5, 3, 127.5, 255.5, 65504, 65520, 1e-7, 6e-5, 1e10, 1 << 31, 1e20, math.Inf(1), math.NaN(),
		math.MaxFloat32, 0x1p-126, 0x1p-129, random.Float64(), random.Float64() * 100}
	if s.Element == "double" {
		edges = append(edges, math.MaxFloat64, 0x1p-1022, 0x1p-1025, 1<<63)
	}
	x := edges[random.IntN(len(edges))] * []float64{1, 1, -1}[random.IntN(3)]
	if s.Element == "double" {
		return math.Float64bits(x)
	}
	return uint64(math.Float32bits(float32(x)))
}

// trialKernel returns a kernel with a function for each type, and the values of each type of lane.
// A sample's a, b and c start at its own number in the first, second and third part of those.
func trialKernel(trials []trial, random *rand.Rand) (string, map[string][]string) {
	const part = samples + 16
	var text, calls strings.Builder
	operands := map[string][]string{}
	table := func(element, name string, value func() string) {
		var values []string
		for range 3 * part {
			values = append(values, value())
		}
		fmt.Fprintf(&text, "__constant %s %s[] = {%s};\n", element, name, strings.Join(values, ", "))
	}
	text.WriteString("#pragma OPENCL FP_CONTRACT OFF\n")
	table("int", "small", func() string { return strconv.Itoa(random.IntN(81) - 40) })
	for i, each := range trials {
		s := each.operand
		if operands[s.Element] == nil {
			table(spellFor("U", sema.Shape{Element: s.Element, Lanes: 1}), s.Element+"_edges", func() string {
				bits := edgeValue(s, random)
				operands[s.Element] = append(operands[s.Element], fmt.Sprint(laneValue(s, bits)))
				return fmt.Sprintf("%#x", bits)
			})
			if s.IsFloat() {
				table(s.Element, s.Element+"_eighths", func() string { return fmt.Sprint(float64(random.IntN(129)-64) / 8) })
			}
		}
		load := func(table string, index int) string {
			if s.IsVector() {
				return fmt.Sprintf("vload%d(0, %s + sample + %d)", s.Lanes, table, index*part)
			}
			return fmt.Sprintf("%s[sample + %d]", table, index*part)
		}
		if i == 0 || trials[i-1].operand != s {
			fmt.Fprintf(&calls, "    try_%s(out + sample * %d, sample);\n", s, sampleInts)
			fmt.Fprintf(&text, "void try_%s(__global int *out, int sample) {\n", s)
			text.WriteString(spellFor("  T t;\n  I k;\n  E lanes[32];\n  ulong16 room;\n  half *halves = (half *)&room;\n", s))
			fmt.Fprintf(&text, "  const %s a = as_%[1]s(%s), b = as_%[1]s(%[3]s), c = as_%[1]s(%[4]s);\n", s, load(s.Element+"_edges", 0), load(s.Element+"_edges", 1), load(s.Element+"_edges", 2))
			if s.IsFloat() {
				fmt.Fprintf(&text, "  const %s p = %s, q = %s, r = %s;\n", s, load(s.Element+"_eighths", 0), load(s.Element+"_eighths", 1), load(s.Element+"_eighths", 2))
				fmt.Fprintf(&text, "  const %s n = %s;\n", spellFor("I", s), load("small", 0))
			}
		}
		fmt.Fprintf(&text, "  *(__global %s *)(out + %d) = %s;\n", each.result, i*samples*sampleInts, each.expression)
		if i+1 == len(trials) || trials[i+1].operand != s {
			text.WriteString("}\n")
		}
	}
	fmt.Fprintf(&text, "__kernel void probe(__global int *out) {\n  for (int sample = get_global_id(0); sample < %d; sample += 64) {\n%s  }\n}\n", samples, &calls)
	return text.String(), operands
}

// laneBits reads one lane of a vector from the ints that hold it.
func laneBits(ints []int, s sema.Shape, lane int) uint64 {
	first := lane * s.Bits()
	both := uint64(uint32(ints[first/32]))
	if s.Bits() == 64 {
		return both | uint64(uint32(ints[first/32+1]))<<32
	}
	return both >> (first % 32) & (1<<s.Bits() - 1)
}

func laneValue(s sema.Shape, bits uint64) any {
	switch s.Element {
	case "float":
		return float64(math.Float32frombits(uint32(bits)))
	case "double":
		return math.Float64frombits(bits)
	}
	return bits
}

func (each trial) agrees(got, want uint64) bool {
	x, isFloat := laneValue(each.result, got).(float64)
	y, _ := laneValue(each.result, want).(float64)
	if !isFloat || got == want || math.IsNaN(x) || math.IsNaN(y) {
		return got == want || math.IsNaN(x) && math.IsNaN(y)
	}
	apart := max(got, want) - min(got, want)
	if size := uint64(1)<<(each.result.Bits()-1) - 1; math.Signbit(x) != math.Signbit(y) {
		apart = got&size + want&size
	}
	return each.ulp > 0 && float64(apart) <= 2*each.ulp
}

func (each trial) compare(t *testing.T, way string, operands []string, got, want []int) {
	for sample := range samples {
		for lane := range each.result.Lanes {
			x, y := laneBits(got[sample*sampleInts:], each.result, lane), laneBits(want[sample*sampleInts:], each.result, lane)
			if at, part := sample+lane, len(operands)/3; !each.agrees(x, y) {
				t.Errorf("%s on %s gives %v %s, and %v on PoCL, in lane %d; there a, b and c are %s, %s and %s",
					each.expression, each.operand, laneValue(each.result, x), way, laneValue(each.result, y), lane, operands[at], operands[part+at], operands[2*part+at])
				return
			}
		}
	}
}
