// Package compiledb reads the -I and -D flags from compile_commands.json, and from compilers' command lines.
package compiledb
