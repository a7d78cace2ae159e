// Places in the user's files.

#ifndef WARPLINT_FINDING_LOCATION_H
#define WARPLINT_FINDING_LOCATION_H

#include <string>
#include <tuple>

namespace warplint {

/// The file is canonical. Lines and columns count from 1, columns in bytes.
struct Location {
  std::string File;
  unsigned Line = 0, Column = 0;

  auto key() const { return std::tie(File, Line, Column); }
  bool operator<(const Location &Other) const { return key() < Other.key(); }
  bool operator==(const Location &Other) const { return key() == Other.key(); }
};

struct Note {
  Location At;
  std::string Message;

  auto key() const { return std::tie(At, Message); }
  bool operator<(const Note &Other) const { return key() < Other.key(); }
  bool operator==(const Note &Other) const { return key() == Other.key(); }
};

} // namespace warplint

#endif
