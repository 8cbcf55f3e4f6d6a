package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/kernport/kernport/compile"
	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
	"github.com/kernport/kernport/internal/project/migrate"
	"github.com/kernport/kernport/internal/project/review"
	"github.com/kernport/kernport/translate"
)

func verify(c *cli.Context, run *migrate.Run, options migrate.Options, reporter *reporter) error {
	to := options.Translate.To
	common := compile.Options{From: to, To: to, Arches: options.Translate.OffloadArch, Compiler: os.Getenv("KERNPORT_COMPILER"), Relocatable: true, Optimize: "1", SingleSource: run.Plan.IsSingleSource()}
	if to == ast.OpenCL {
		common = compile.Options{To: to, Optimize: "0"}
	} else if len(common.Arches) == 0 {
		common.Arches = []string{usualArch[to]}
	}
	common.Launcher = c.String("launcher")
	err := withBackend(c, func(ctx context.Context) error {
		return run.Verify(ctx, unitCompiler(common), func(path string, v migrate.Verdict) {
			status := "ok"
			if !v.Built {
				if status = "FAIL"; !reporter.json {
					_, _ = io.WriteString(c.App.ErrWriter, v.Messages)
				}
			}
			_, _ = fmt.Fprintf(c.App.Writer, "%-7s %s\n", status, review.Visible(path))
		})
	})
	if err != nil {
		return fmt.Errorf("the port is written, but not verified: %w", err)
	}
	return nil
}

// unitCompiler builds an object with the vendor's compiler, or else the device code with the bundled one.
func unitCompiler(common compile.Options) migrate.Compiler {
	return func(ctx context.Context, path string, flags translate.Flags) (migrate.Verdict, error) {
		scratch, err := os.MkdirTemp("", "kernport")
		if err != nil {
			return migrate.Verdict{}, err
		}
		defer func() { _ = os.RemoveAll(scratch) }()
		var messages strings.Builder
		options := common
		options.IncludeDirs, options.Defines, options.Output, options.Stderr = flags.IncludeDirs, flags.Defines, filepath.Join(scratch, "unit"), &messages
		options.Report = func(diagnostics []diag.Diagnostic) {
			for _, d := range diagnostics {
				if d.Severity == diag.Error {
					messages.WriteString(d.Detail())
				}
			}
		}
		for _, options.Product = range []compile.Product{compile.Object, compile.DeviceCode} {
			messages.Reset()
			if _, err = compile.Files(ctx, []string{path}, options); err == nil || errors.Is(err, compile.ErrSource) {
				return migrate.Verdict{Built: err == nil, Messages: messages.String()}, nil
			}
		}
		return migrate.Verdict{}, err
	}
}
