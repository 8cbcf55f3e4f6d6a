package printer

import "bytes"

// A tabStop is a commentTab in laid-out text.
type tabStop struct {
	offset int
	// code is the width of what precedes it on its line, and comment of what follows.
	code, comment int
	// lead is the tabs that start its line.
	lead []byte
}

// alignComments gives the trailing comments of neighbouring lines one column, as far as the limit lets them.
func alignComments(text []byte, style Style) []byte {
	offset := bytes.IndexByte(text, commentTab[0])
	if offset < 0 {
		return text
	}
	out := make([]byte, 0, len(text)+len(text)/8)
	var run []tabStop
	written, column, room, previousEnd := 0, 0, 0, 0
	flush := func() {
		var lead []byte
		for _, stop := range run {
			out = append(out, text[written:stop.offset]...)
			if written = stop.offset + 1; stop.code == 0 {
				out, stop.code = append(out, lead...), len(lead)*style.tabWidth
			} else {
				lead = stop.lead
			}
			out = pad(out, column-stop.code)
		}
		run = run[:0]
	}
	for offset >= 0 {
		start := bytes.LastIndexAny(text[:offset], "\r\n") + 1
		end := len(text)
		if n := bytes.IndexAny(text[offset:], "\r\n"); n >= 0 {
			end = offset + n
		}
		code := text[start:offset]
		stop := tabStop{offset, style.columns(string(code)), style.columns(string(text[offset+1 : end])), code[:len(code)-len(bytes.TrimLeft(code, "\t"))]}
		adjacent := start-previousEnd == 1 || string(text[previousEnd:start]) == "\r\n"
		wanted, allowed := stop.code+1, max(style.limit-stop.comment, stop.code+1)
		switch {
		case stop.code == 0:
		case len(run) > 0 && adjacent && max(column, wanted) <= min(room, allowed) && len(stop.lead) == len(run[0].lead):
			column, room = max(column, wanted), min(room, allowed)
		default:
			flush()
			column, room = wanted, allowed
		}
		run, previousEnd = append(run, stop), end
		if offset = bytes.IndexByte(text[end:], commentTab[0]); offset >= 0 {
			offset += end
		}
	}
	flush()
	return append(out, text[written:]...)
}
