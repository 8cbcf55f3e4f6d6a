package main

import (
	"archive/zip"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/testscript"
)

// scriptCommands is what scripts have beyond testscript's own commands. TEXT has Go's escapes.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	"exits":   exits,         // N ARG...: runs kernport, which must exit with status N
	"bytes":   writeBytes,    // FILE TEXT: writes a file
	"replace": replace,       // FILE REGEXP TEXT: replaces every match, and fails if there is none
	"cptree":  copyTree,      // FROM TO: copies a folder with its modes and links
	"cmptree": compareTrees,  // FOLDER FOLDER: both must have the same names, links and bytes
	"modes":   printModes,    // FILE...: prints each one's mode, name and link target
	"private": mustBePrivate, // WORD FOLDER...: others can read no file that has the word, and no record's texts
	"texts":   printTexts,    // FOLDER: prints the texts in a migration's record
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec("kernport", args[1:]...)
	if exit, ok := err.(interface{ ExitCode() int }); ok {
		status, err = exit.ExitCode(), nil
	}
	ts.Check(err)
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("the exit status is %d, want %s", status, args[0])
	}
}

func writeBytes(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(unescape(ts, args[1])), 0o666))
}

func printTexts(ts *testscript.TestScript, _ bool, args []string) {
	archive, err := zip.OpenReader(ts.MkAbs(filepath.Join(args[0], ".kernport", "texts.zip")))
	ts.Check(err)
	defer func() { ts.Check(archive.Close()) }()
	out := ts.Stdout() // which drops the last command's output, even if there is no text
	for _, member := range archive.File {
		text, err := member.Open()
		ts.Check(err)
		_, err = io.Copy(out, text)
		ts.Check(err)
	}
}

func replace(ts *testscript.TestScript, _ bool, args []string) {
	pattern, err := regexp.Compile("(?m)" + args[1])
	ts.Check(err)
	text := ts.ReadFile(args[0])
	if !pattern.MatchString(text) {
		ts.Fatalf("%s has no match", args[0])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(pattern.ReplaceAllLiteralString(text, unescape(ts, args[2]))), 0o666))
}

func unescape(ts *testscript.TestScript, escaped string) string {
	text, err := strconv.Unquote(`"` + escaped + `"`)
	ts.Check(err)
	return text
}

// walk visits a folder and all that is in it, by names that are relative to it. It follows no link.
func walk(ts *testscript.TestScript, folder string, visit func(name, full string, info fs.FileInfo) error) {
	root := ts.MkAbs(folder)
	ts.Check(filepath.Walk(root, func(full string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		return visit("."+full[len(root):], full, info)
	}))
}

func copyTree(ts *testscript.TestScript, _ bool, args []string) {
	copied := ts.MkAbs(args[1])
	ts.Check(os.CopyFS(copied, os.DirFS(ts.MkAbs(args[0]))))
	walk(ts, args[0], func(name, _ string, info fs.FileInfo) error {
		if info.Mode()&fs.ModeSymlink != 0 {
			return nil
		}
		return os.Chmod(filepath.Join(copied, name), info.Mode())
	})
}

func compareTrees(ts *testscript.TestScript, _ bool, args []string) {
	describe := func(folder string) (all []byte) {
		walk(ts, folder, func(name, full string, info fs.FileInfo) error {
			target, _ := os.Readlink(full)
			if all = fmt.Appendf(all, "-- %s %v %s --\n", name, info.Mode().Type(), target); info.Mode().IsRegular() {
				all = append(all, ts.ReadFile(full)...)
			}
			return nil
		})
		return all
	}
	if differences := diff.Diff(args[0], describe(args[0]), args[1], describe(args[1])); differences != nil {
		ts.Fatalf("%s", differences)
	}
}

func printModes(ts *testscript.TestScript, _ bool, args []string) {
	var lines string
	for _, name := range args {
		info, err := os.Lstat(ts.MkAbs(name))
		ts.Check(err)
		lines += info.Mode().String() + " " + name
		if target, err := os.Readlink(ts.MkAbs(name)); err == nil {
			lines += " -> " + target
		}
		lines += "\n"
	}
	_, err := io.WriteString(ts.Stdout(), lines)
	ts.Check(err)
}

func mustBePrivate(ts *testscript.TestScript, _ bool, args []string) {
	for _, folder := range args[1:] {
		walk(ts, folder, func(_, full string, info fs.FileInfo) error {
			if info.IsDir() && info.Mode()&0o001 == 0 {
				return fs.SkipDir
			}
			isReadable := info.Mode().IsRegular() && info.Mode()&0o004 != 0
			if isReadable && (info.Name() == "texts.zip" || strings.Contains(ts.ReadFile(full), args[0])) {
				return fmt.Errorf("others can read %s", full)
			}
			return nil
		})
	}
}
