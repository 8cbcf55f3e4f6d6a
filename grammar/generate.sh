#!/bin/sh
# Writes the Go code for the two grammars under the module's root, or the folder given.
set -eu
cd "$(dirname "$0")"
out=${1:-..}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

antlr4 -Werror -Dlanguage=Go -package lexspec -o "$scratch" KernelLexer.g4
antlr4 -Werror -Dlanguage=Go -package parser -no-listener -lib "$scratch" -o "$scratch" KernelParser.g4

if grep -n AdaptivePredict "$scratch/kernel_parser.go"; then
	echo "KernelParser.g4 is no longer LL(1): the lines above need more look-ahead" >&2
	exit 1
fi

mkdir -p "$out/grammar/internal/lexspec" "$out/internal/front/parser"
gofmt "$scratch/kernel_lexer.go" >"$out/grammar/internal/lexspec/kernel_lexer.go"
gofmt "$scratch/kernel_parser.go" | go run ./internal/flatten >"$scratch/parser.go"
cp "$scratch/parser.go" "$out/internal/front/parser/kernel_parser.go"
