// Joins the pieces of an OpenCL C program.
#ifndef KERNPORT_OPENCL_RUNTIME_SOURCE_H
#define KERNPORT_OPENCL_RUNTIME_SOURCE_H

#include <initializer_list>

#include "list.h"

// A kernel file makes a raw string of itself when host code includes it.
#define KERNPORT_EMBED

namespace kernport::runtime {

inline const char *next_line(const char *line) {
  line += strcspn(line, "\n");
  return *line ? line + 1 : line;
}

// What follows a prefix and any blanks before it, or null.
inline const char *after(const char *text, const char *prefix) {
  if (!text) return nullptr;
  text += strspn(text, " \t\r");
  return strncmp(text, prefix, strlen(prefix)) ? nullptr : text + strlen(prefix);
}

// The line must hold nothing else, since such text may also stand in a comment, and be followed by its end.
inline bool includes_support_header(const char *line) {
  const char *path = after(after(after(line, "#"), "include"), "\"");
  if (!path || !after(after(path + strcspn(path, "\"*\n"), "\""), "\n")) return false;
  for (const char *at = path; !strchr("\"\n", *at); at++)
    if ((at == path || at[-1] == '/') && !strncmp(at, "kernport/", 9)) return true;
  return false;
}

// Copies the definition of a macro of the host's. Two question marks in its strings must start no trigraph.
inline char *append_definition(char *to, const char *text) {
  for (; *text; text++) {
    *to++ = *text;
    if (text[0] == '?' && text[1] == '?') *to++ = '\\';
  }
  return to;
}

// Copies a piece, and returns the end of the copy. An embedded file loses the halves of the two
// conditionals that made it a string, and its includes of headers that are earlier pieces.
inline char *append_piece(char *to, const char *piece) {
  const char *body = after(after(after(piece, "\n"), "#endif"), "\n");
  if (!body) return append_definition(to, piece);
  const char *closing = nullptr;
  for (const char *line = body; *line; line = next_line(line))
    if (after(line, "#ifdef KERNPORT_EMBED")) closing = line;
  for (const char *line = body; *line; line = next_line(line)) {
    if (line == closing) continue;
    if (includes_support_header(line)) {
      *to++ = '\n';
      continue;
    }
    const size_t length = next_line(line) - line;
    to = (char *)memcpy(to, line, length) + length;
  }
  return to;
}

KERNPORT_ENTRY char *joined(std::initializer_list<const char *> pieces) KERNPORT_ENTRY_BODY({
  size_t size = 1;
  for (const char *piece : pieces) size += 2 * strlen(piece);
  char *text = (char *)resized(nullptr, size), *end = text;
  for (const char *piece : pieces) end = append_piece(end, piece);
  *end = 0;
  return text;
})

}  // namespace kernport::runtime

#endif
