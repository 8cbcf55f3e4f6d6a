package report

import (
	"fmt"
	"path"
	"runtime"
	"strings"

	"github.com/kernport/kernport/grammar/ast"
	"github.com/kernport/kernport/grammar/diag"
)

// Guard does the work on one file, and returns the error if kernport itself fails in it, so that the other files are still done.
func Guard(file string, work func()) (failure []diag.Diagnostic) {
	defer func() {
		if fault := recover(); fault != nil {
			log := NewLog(file, "")
			log.Error(Internal, ast.Span{}, fmt.Sprintf("kernport failed at %s: %v", faultPlace(), fault))
			failure = log.Diagnostics()
		}
	}()
	Trap(file)
	work()
	return nil
}

// Trap runs before guarded work. Tests replace it, since no known input causes a fault.
var Trap = func(string) {}

// faultPlace names the innermost calls that led to the panic in progress, for the user's bug report.
func faultPlace() string {
	const wanted = 3
	callers := make([]uintptr, 32)
	frames := runtime.CallersFrames(callers[:runtime.Callers(3, callers)])
	var places []string
	for more := true; more && len(places) < wanted; {
		var frame runtime.Frame
		if frame, more = frames.Next(); strings.Contains(frame.Function, "/kernport/") {
			places = append(places, fmt.Sprintf("%s:%d", path.Base(frame.File), frame.Line))
		}
	}
	return strings.Join(places, ", ")
}
