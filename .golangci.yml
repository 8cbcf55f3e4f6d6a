version: "2"

run:
  build-tags: [toolchain]

linters:
  enable: [errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  exclusions:
    generated: strict

formatters:
  enable: [gofmt]
