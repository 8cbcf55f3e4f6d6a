// Package review shows a planned migration to the person who must approve it: as a diff
// at a terminal, and as a report in HTML, JSON or SARIF. It tells plain renames from
// the edits that need review.
package review
