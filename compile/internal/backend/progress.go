package backend

import (
	"fmt"
	"io"
	"os"

	"github.com/vbauerster/mpb/v8"
	"github.com/vbauerster/mpb/v8/decor"
	"golang.org/x/term"
)

// A progress shows how many packages are in place: as a bar at a terminal, and elsewhere as lines.
type progress struct {
	out   io.Writer
	bars  *mpb.Progress
	bar   *mpb.Bar
	shown int
}

func newProgress(out io.Writer) *progress {
	p := &progress{out: out}
	if file, ok := out.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		phase := decor.Any(func(s decor.Statistics) string {
			if s.Current == 0 {
				return "downloading "
			}
			return fmt.Sprintf("%d packages in place ", s.Current)
		})
		p.bars = mpb.New(mpb.WithOutput(out), mpb.WithWidth(40))
		p.bar = p.bars.AddBar(0, mpb.PrependDecorators(decor.Spinner(nil), decor.Name(" "), phase), mpb.AppendDecorators(decor.Elapsed(decor.ET_STYLE_GO)))
	}
	return p
}

// count takes a total of 0 while the manager has not told it.
func (p *progress) count(done, total int) {
	switch {
	case p.bar != nil:
		p.bar.SetTotal(int64(total), false)
		p.bar.SetCurrent(int64(done))
	case done > p.shown && total > 0:
		_, _ = fmt.Fprintf(p.out, "%d of %d packages in place\n", done, total)
	case done > p.shown:
		_, _ = fmt.Fprintf(p.out, "%d packages in place\n", done)
	}
	p.shown = done
}

func (p *progress) end() {
	if p.bar != nil {
		p.bar.Abort(true)
		p.bars.Wait()
	}
}
