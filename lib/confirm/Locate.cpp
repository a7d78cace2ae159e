#include "confirm/Locate.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
namespace path = sys::path;

namespace warplint {

/// How many folders and names end both paths. A profile may be from Windows.
static size_t commonEnding(StringRef Recorded, StringRef Local) {
  size_t Count = 0;
  for (auto A = path::rbegin(Recorded, path::Style::windows),
            B = path::rbegin(Local);
       A != path::rend(Recorded) && B != path::rend(Local) && *A == *B;
       ++A, ++B)
    ++Count;
  return Count;
}

/// What is left of a line whatever its encoding, line ending, tab width
/// and quoting.
static std::string essence(StringRef Line) {
  std::string Kept;
  copy_if(Line, std::back_inserter(Kept),
          [](char C) { return C > ' ' && C <= '~' && C != '"'; });
  return Kept;
}

/// The first line on which \p File differs from \p Text, or 0.
static unsigned firstDifference(const std::map<unsigned, std::string> &Text,
                                const std::string &File, Sources &Files) {
  for (const auto &[Line, Recorded] : Text)
    if (essence(Recorded) != essence(Files.line({File, Line, 1})))
      return Line;
  return 0;
}

/// The files that findings name, and any below the working folder that the
/// end of \p Recorded names.
static std::set<std::string> candidates(StringRef Recorded, const Report &R,
                                        const Sources &Files) {
  std::set<std::string> All;
  for (const FileResult &Unit : R.Files)
    All.insert(Unit.File);
  for (const Finding &F : R.Findings) {
    All.insert(F.At.File);
    for (const Location &Site : F.Sites)
      All.insert(Site.File);
  }
  for (StringRef Rest = Recorded; !Rest.empty(); Rest = Rest.split('/').second)
    if (SmallString<256> Real;
        !sys::fs::real_path(Files.root() + "/" + Rest, Real))
      All.emplace(Real);
  return All;
}

Error locateFiles(Profile &P, const Report &R, Sources &Files) {
  std::map<std::string, std::string> Matched, Differing;
  for (const auto &[Recorded, Text] : P.Text) {
    // Of equally good names, one with the same text wins.
    std::pair<size_t, bool> Best = {0, true};
    std::string Chosen;
    for (const std::string &File : candidates(Recorded, R, Files))
      if (const size_t Common = commonEnding(Recorded, File))
        if (const std::pair Rank(Common, !firstDifference(Text, File, Files));
            Rank > Best)
          std::tie(Best, Chosen) = std::tie(Rank, File);
    if (!Chosen.empty())
      (Best.second ? Matched : Differing)[Recorded] = Chosen;
  }

  for (Instruction &I : P.Instructions)
    for (const auto &[Recorded, Line] : std::exchange(I.Lines, {})) {
      if (Matched.count(Recorded))
        I.Lines.emplace(Matched[Recorded], Line);
      if (Differing.count(Recorded) &&
          any_of(R.Findings,
                 [&](const Finding &F) { return F.Kernel == I.Kernel; }))
        return createStringError(
            "the profile was taken of another version of '" +
            Files.path(Differing[Recorded]) + "': line " +
            Twine(
                firstDifference(P.Text[Recorded], Differing[Recorded], Files)) +
            " differs; build and profile it again, or lint that version");
    }
  return Error::success();
}

} // namespace warplint
