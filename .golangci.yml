version: "2"

linters:
  enable: [errorlint, gocritic, misspell, nolintlint, revive, unconvert, unparam]
  exclusions:
    generated: strict

formatters:
  enable: [gofmt]
