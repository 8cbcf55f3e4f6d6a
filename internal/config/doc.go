// Package config reads kernport.toml, a project's settings. docs/configuration.md describes the format.
package config
