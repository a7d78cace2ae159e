#include "gate/Changes.h"
#include "finding/Message.h"
#include "gate/Git.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"

using namespace llvm;

namespace warplint {

/// Undoes git's C-style quoting of a path.
static std::string unquoted(StringRef Path) {
  Path = Path.rtrim('\t');
  if (!Path.consume_front("\"") || !Path.consume_back("\""))
    return Path.str();
  std::string Result;
  while (!Path.empty()) {
    const bool Escaped = Path.size() > 1 && Path.consume_front("\\");
    const size_t Letter = StringRef("abtnvfr").find(Path.front());
    unsigned Code = 0;
    const bool Octal = Escaped && to_integer(Path.take_front(3), Code, 8);
    Result += Octal ? static_cast<char>(Code)
              : Escaped && Letter != StringRef::npos
                  ? static_cast<char>('\a' + Letter)
                  : Path.front();
    Path = Path.substr(Octal ? 3 : 1);
  }
  return Result;
}

void Changes::addDiff(StringRef Diff, StringRef Root) {
  std::string File;
  // An added line may look like a header, so headers are read only between
  // hunks.
  bool InHeader = false;
  for (StringRef Line : split(Diff, '\n')) {
    InHeader |= Line.starts_with("diff ");
    if (InHeader && Line.consume_front("+++ "))
      File = (Root + "/" + unquoted(Line)).str();
    if (!Line.starts_with("@@ "))
      continue;
    InHeader = false;
    auto Range = [&](char Sign) {
      unsigned First = 0, Count = 1;
      StringRef Text = Line.split(Sign).second;
      if (!Text.consumeInteger(10, First) && Text.consume_front(","))
        Text.consumeInteger(10, Count);
      return std::pair(First, Count);
    };
    const auto [First, Count] = Range('+');
    // Deleting a line, such as a store, changes its neighbours.
    Lines[File].push_back({First, Count ? First + Count - 1 : First + 1,
                           static_cast<int>(Count - Range('-').second)});
  }
}

Error Changes::addOldTexts(StringRef Listing, const std::string &Root) {
  auto Next = [&] {
    const StringRef Field = Listing.take_until([](char C) { return !C; });
    Listing = Listing.substr(Field.size() + 1);
    return Field;
  };
  while (!Listing.empty()) {
    // The old mode, the new mode, the old and new objects, and the status.
    const auto Fields = to_vector(split(Next().drop_front(), ' '));
    const std::string Old = Root + "/" + Next().str();
    if (Fields.size() != 5)
      return createStringError("git's list of changes cannot be read");
    const std::string New =
        Fields[4].starts_with("R") ? Root + "/" + Next().str() : Old;
    if (Fields[0] == "160000" && sys::fs::exists(Old + "/.git")) {
      if (Error Failure = addRepository(Old, Fields[2]))
        return Failure;
    } else if (Fields[0].starts_with("100")) {
      Expected<std::string> Text = git(Root, {"cat-file", "blob", Fields[2]});
      if (!Text)
        return Text.takeError();
      OldTexts[Old] = OldTexts[New] = *Text;
      Renamed[Old] = New;
    } else if (Fields[0] == "120000") {
      if (Error Failure = git(Root, {"cat-file", "blob", Fields[2]})
                              .moveInto(OldLinks[Old]))
        return Failure;
      if (New != Old)
        OldTexts[New] = std::nullopt;
    } else if (Fields[4] == "A") {
      OldTexts[New] = std::nullopt;
    }
  }
  return Error::success();
}

Error Changes::addRepository(const std::string &Root, StringRef Base) {
  std::string Diff, Listing, Untracked;
  if (Error Failure =
          git(Root, {"diff", "-U0", "--inter-hunk-context=0", "--no-prefix",
                     "--no-color", "--no-ext-diff", "--no-textconv", "--text",
                     "--find-renames", "--submodule=short",
                     "--ignore-space-change", Base, "--"})
              .moveInto(Diff))
    return Failure;
  if (Error Failure = git(Root, {"diff", "--raw", "-z", "--no-abbrev",
                                 "--find-renames", Base, "--"})
                          .moveInto(Listing))
    return Failure;
  if (Error Failure =
          git(Root, {"ls-files", "-z", "--others", "--exclude-standard"})
              .moveInto(Untracked))
    return Failure;

  addDiff(Diff, Root);
  for (const StringRef File : split(Untracked, '\0'))
    if (!File.empty() && !File.ends_with("/")) {
      Lines[Root + "/" + File.str()].push_back({1, UINT_MAX});
      OldTexts[Root + "/" + File.str()] = std::nullopt;
    }
  return addOldTexts(Listing, Root);
}

Expected<Changes> Changes::since(StringRef Revision) {
  std::string Top, Base;
  if (Error Failure = git(".", {"rev-parse", "--show-toplevel"}).moveInto(Top))
    return std::move(Failure);
  if (Error Failure =
          git(".", {"merge-base", "--end-of-options", Revision, "HEAD"})
              .moveInto(Base))
    return createStringError(
        toString(std::move(Failure)) +
        "; a shallow clone must fetch the history back to it");
  Changes Result;
  if (Error Failure = Result.addRepository(StringRef(Top).rtrim('\n').str(),
                                           StringRef(Base).trim()))
    return std::move(Failure);
  return Result;
}

std::string Changes::newName(const std::string &File) const {
  const auto It = Renamed.find(File);
  return It == Renamed.end() ? File : It->second;
}

unsigned Changes::oldLine(const Location &At) const {
  unsigned Line = At.Line;
  if (const auto It = Lines.find(At.File); It != Lines.end())
    for (const Hunk &H : It->second)
      Line -= H.First < At.Line ? H.Shift : 0;
  return Line;
}

bool Changes::touch(const Location &At) const {
  const auto It = Lines.find(At.File);
  return It != Lines.end() && any_of(It->second, [&](const Hunk &H) {
           return H.First <= At.Line && At.Line <= H.Last;
         });
}

bool Changes::touch(const Finding &F, const std::set<Location> &Others) const {
  return touch(F.At) ||
         any_of(F.Sites, [&](const Location &Site) { return touch(Site); }) ||
         any_of(notesOf(F), [&](const Note &N) {
           return !Others.count(N.At) && touch(N.At);
         });
}

} // namespace warplint
