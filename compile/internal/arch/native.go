package arch

import (
	"context"
	"fmt"
	"io/fs"
	"strconv"

	"github.com/kernport/kernport/compile/internal/process"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/internal/lazy"
)

var (
	capability    = lazy.Regexp(`(?m)^(\d+)\.(\d)\s*$`)
	targetVersion = lazy.Regexp(`(?m)^gfx_target_version ([1-9]\d*)$`)
)

// native asks the vendor's driver, so it needs no SDK. sys is Linux's /sys.
func native(ctx context.Context, d ast.Dialect, sys fs.FS) (arches []Arch) {
	if d == ast.CUDA {
		out, _ := process.Command{Args: []string{"nvidia-smi", "--query-gpu=compute_cap", "--format=csv,noheader"}}.Output(ctx)
		for _, match := range capability().FindAllStringSubmatch(out, -1) {
			arches = append(arches, Arch("sm_"+match[1]+match[2]))
		}
		return arches
	}
	nodes, _ := fs.Glob(sys, "class/kfd/kfd/topology/nodes/*/properties")
	for _, node := range nodes {
		properties, _ := fs.ReadFile(sys, node)
		if match := targetVersion().FindSubmatch(properties); match != nil {
			// 90010 is major 9, minor 0 and stepping 10: gfx90a.
			version, _ := strconv.Atoi(string(match[1]))
			arches = append(arches, Arch(fmt.Sprintf("gfx%d%x%x", version/10000, version/100%100, version%100)))
		}
	}
	return arches
}
