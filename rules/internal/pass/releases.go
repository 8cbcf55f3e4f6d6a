package pass

import (
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/release"
	"github.com/kernport/kernport/internal/report"
)

// Assumed returns the oldest release of the target that diagnostics reckon with. The output may build with older ones too.
func (p *Pass) Assumed() release.Version {
	if p.To == ast.HIP && !p.Chosen {
		return release.CurrentHIP
	}
	return p.Oldest
}

// Since picks the target's release of the two.
func (p *Pass) Since(hip, cuda release.Version) release.Version {
	if p.To == ast.HIP {
		return hip
	}
	return cuda
}

// NeedRelease warns if something of the target's is newer than the release that is assumed.
func (p *Pass) NeedRelease(name string, since release.Version, at ast.Node) {
	if since > p.Assumed() {
		p.Warn(report.NeedsRelease, at, "`%s` needs %s %s or later", name, p.To, since)
		p.Advise(at, "build with such a release, and say so with --"+strings.ToLower(p.To.String())+"-version "+since.String())
	}
}
