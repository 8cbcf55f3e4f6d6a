// Package migrate ports a whole tree. NewPlan works out what changes and writes nothing;
// a Target joins that plan with what earlier runs and the user left, and applies the
// result as one journalled run that can be resumed or undone. docs/migrating.md
// describes the stored formats.
package migrate
