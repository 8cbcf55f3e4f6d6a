// Package manual derives shell completion and a man page from the command line's own definition.
package manual
