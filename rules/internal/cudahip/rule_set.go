package cudahip

// A ruleSet has a bit for each rule of a cueTable.
type ruleSet struct{ low, high uint64 }

var everyRule = ruleSet{^uint64(0), ^uint64(0)}

// onlyRule returns the set of rule number i. It is empty if a set has too few bits.
func onlyRule(i int) ruleSet {
	const lowBits = 64
	if i < lowBits {
		return ruleSet{low: 1 << i}
	}
	return ruleSet{high: 1 << (i - lowBits)}
}

func (s ruleSet) with(other ruleSet) ruleSet { return ruleSet{s.low | other.low, s.high | other.high} }

func (s ruleSet) meets(other ruleSet) bool { return s.low&other.low|s.high&other.high != 0 }
