package main

import (
	"github.com/urfave/cli/v2"
	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"

	"github.com/kernport/kernport/internal/project/migrate"
)

// showProgress draws a bar at a terminal while a plan is made. The function that it returns takes the bar away.
func showProgress(c *cli.Context, options *migrate.Options) (end func()) {
	if !isTerminal(c.App.ErrWriter) {
		return func() {}
	}
	bars := mpb.New(mpb.WithOutput(c.App.ErrWriter), mpb.WithWidth(40))
	bar := bars.AddBar(0, mpb.PrependDecorators(decor.Name("translating")), mpb.AppendDecorators(decor.CountersNoUnit("%d of %d files")))
	options.Progress = func(done, total int) {
		bar.SetTotal(int64(total), false)
		bar.SetCurrent(int64(done))
	}
	return func() {
		bar.Abort(true)
		bars.Wait()
	}
}
