#include "report/Rewrite.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"
#include <map>
#include <set>

using namespace llvm;

namespace warplint {

/// Two fixes may share an edit, such as one that adds an `#include`.
static bool collide(const Edit &A, const Edit &B) {
  return !(A == B) && A.From.File == B.From.File &&
         (A.Begin == B.Begin || (A.Begin < B.End && B.Begin < A.End));
}

static Expected<std::map<std::string, std::string>>
rewritten(const std::set<Edit> &Edits) {
  std::map<std::string, std::string> Texts;
  for (const Edit &E : reverse(Edits)) {
    const auto [It, New] = Texts.try_emplace(E.From.File);
    if (New) {
      const auto Buffer = MemoryBuffer::getFile(E.From.File);
      if (!Buffer || xxh3_64bits((*Buffer)->getBuffer()) != E.Checksum)
        return createStringError("'" + E.From.File +
                                 "' changed while it was "
                                 "linted, so nothing was fixed; run again");
      It->second = (*Buffer)->getBuffer();
    }
    It->second.replace(E.Begin, E.End - E.Begin, E.Text);
  }
  return Texts;
}

Expected<std::vector<Finding>> applyFixes(std::vector<Finding> &Findings,
                                          bool Unsafe) {
  std::set<Edit> Edits;
  std::vector<Finding> Fixed;
  erase_if(Findings, [&](const Finding &F) {
    if (F.Repair.Edits.empty() || (!Unsafe && !F.Repair.Assumption.empty()))
      return false;
    for (const Edit &Own : F.Repair.Edits)
      if (any_of(Edits, [&](const Edit &Other) { return collide(Own, Other); }))
        return false;
    Edits.insert(F.Repair.Edits.begin(), F.Repair.Edits.end());
    Fixed.push_back(F);
    return true;
  });

  auto Texts = rewritten(Edits);
  if (!Texts)
    return Texts.takeError();
  for (const auto &File : *Texts) {
    const ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(File.first);
    if (Error Failure = writeToOutput(File.first, [&](raw_ostream &Out) {
          Out << File.second;
          return Error::success();
        }))
      return createStringError("cannot fix " + toString(std::move(Failure)));
    if (Mode)
      (void)sys::fs::setPermissions(File.first, *Mode);
  }
  return Fixed;
}

} // namespace warplint
