// Package config reads kernport.toml, a project's settings. docs/migrating.md describes the format.
package config
