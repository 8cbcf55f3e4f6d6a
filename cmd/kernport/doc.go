// Kernport translates GPU source code between dialects. See `kernport --help`.
package main
