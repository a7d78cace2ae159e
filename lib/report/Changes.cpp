#include "report/Changes.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FileUtilities.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warplint {

static Expected<std::string> git(ArrayRef<StringRef> Arguments) {
  const ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("git is not on PATH");
  std::array<SmallString<128>, 2> Streams;
  std::array<FileRemover, 2> Removers;
  for (const auto &[Path, Remover] : zip(Streams, Removers)) {
    if (const std::error_code Failure =
            sys::fs::createTemporaryFile("warplint", "git", Path))
      return createStringError("cannot make a temporary file: " +
                               Failure.message());
    Remover.setFile(Path);
  }
  SmallVector<StringRef> Line = {"git"};
  append_range(Line, Arguments);
  const bool Failed =
      sys::ExecuteAndWait(*Program, Line, std::nullopt,
                          {StringRef(), Streams[0].str(), Streams[1].str()});
  const auto Output = MemoryBuffer::getFile(Streams[Failed]);
  const StringRef Text = Output ? (*Output)->getBuffer() : "";
  if (Failed && Text.empty())
    return createStringError("'git " + Arguments.front() + "' found nothing");
  if (Failed)
    return createStringError("git says: " + Text.split('\n').first);
  return Text.str();
}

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
    unsigned First = 0, Count = 1;
    Line = Line.split('+').second;
    if (Line.consumeInteger(10, First) ||
        (Line.consume_front(",") && Line.consumeInteger(10, Count)))
      continue;
    // Deleting a line, such as a store, changes its neighbours.
    Lines[File].emplace_back(First, Count ? First + Count - 1 : First + 1);
  }
}

Expected<Changes> Changes::since(StringRef Revision) {
  std::string Top, Base, Diff, Untracked;
  if (Error Failure = git({"rev-parse", "--show-toplevel"}).moveInto(Top))
    return std::move(Failure);
  const StringRef Root = StringRef(Top).rtrim('\n');
  if (Error Failure = git({"merge-base", "--end-of-options", Revision, "HEAD"})
                          .moveInto(Base))
    return createStringError(
        toString(std::move(Failure)) +
        "; a shallow clone must fetch the history back to it");
  if (Error Failure =
          git({"-C", Root, "diff", "-U0", "--inter-hunk-context=0",
               "--no-prefix", "--no-color", "--no-ext-diff", "--no-textconv",
               "--find-renames", "--submodule=diff", "--ignore-space-change",
               StringRef(Base).trim(), "--"})
              .moveInto(Diff))
    return std::move(Failure);
  if (Error Failure =
          git({"-C", Root, "ls-files", "-z", "--others", "--exclude-standard"})
              .moveInto(Untracked))
    return std::move(Failure);

  Changes Result;
  Result.addDiff(Diff, Root);
  for (const StringRef File : split(Untracked, '\0'))
    Result.Lines[(Root + "/" + File).str()].emplace_back(1, UINT_MAX);
  return Result;
}

bool Changes::touch(const Location &At) const {
  const auto It = Lines.find(At.File);
  return It != Lines.end() && any_of(It->second, [&](const auto &Stretch) {
           return Stretch.first <= At.Line && At.Line <= Stretch.second;
         });
}

bool Changes::touch(const Finding &F) const {
  return touch(F.At) ||
         any_of(F.Sites, [&](const Location &Site) { return touch(Site); }) ||
         any_of(F.Notes, [&](const Note &N) { return touch(N.At); });
}

} // namespace warplint
