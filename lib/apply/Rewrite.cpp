#include "apply/Rewrite.h"
#include "apply/Formatting.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"
#include <set>
#include <unistd.h>

using namespace llvm;

namespace warplint {

std::string Rewrite::after(size_t Begin, size_t End) const {
  std::string Text;
  for (auto It = partition_point(
           Edits, [&](const Edit &E) { return E.Begin < Begin; });
       It != Edits.end() && (It->Begin < End || End >= Before.size()); ++It) {
    Text += StringRef(Before).slice(Begin, It->Begin);
    Text += It->Text;
    Begin = It->End;
  }
  return Text + StringRef(Before).slice(Begin, End).str();
}

/// Two fixes may share an edit, such as one that adds an `#include`.
static bool collide(const Edit &A, const Edit &B) {
  return !(A == B) && A.From.File == B.From.File &&
         (A.Begin == B.Begin || (A.Begin < B.End && B.Begin < A.End));
}

std::vector<Finding *> chooseFixes(std::vector<Finding> &Findings,
                                   bool Unsafe) {
  std::set<Edit> Taken;
  auto IsBlocked = [&](const Edit &Own) {
    const auto Next = Taken.lower_bound(Own);
    return (Next != Taken.end() && collide(Own, *Next)) ||
           (Next != Taken.begin() && collide(Own, *std::prev(Next)));
  };
  // Each kernel with an edit, and whether that is of the whole kernel.
  std::map<Location, bool> Edited;
  // One that gains only after another must not take that one's turn, as it may
  // make the other impossible.
  std::vector<Finding *> InTurn;
  for (const bool NeedsOthers : {false, true})
    for (Finding &F : Findings)
      if ((F.Advised.Pays.Alone > 0) == NeedsOthers)
        InTurn.push_back(&F);
  std::vector<Finding *> Chosen;
  for (Finding &F : make_pointee_range(InTurn)) {
    if (!F.Repair.Edits || !(Unsafe || F.Repair.isSafe()) ||
        any_of(F.Repair.edits(), IsBlocked))
      continue;
    if (const auto [It, New] =
            Edited.try_emplace(F.KernelAt, F.Repair.OfKernel);
        !New && (It->second || F.Repair.OfKernel))
      continue;
    Taken.insert(F.Repair.edits().begin(), F.Repair.edits().end());
    Chosen.push_back(&F);
  }
  sort(Chosen);
  return Chosen;
}

Expected<Rewrites> planRewrites(ArrayRef<Finding *> Fixed) {
  std::set<Edit> Edits;
  for (const Finding *F : Fixed)
    Edits.insert(F->Repair.edits().begin(), F->Repair.edits().end());
  Rewrites Files;
  for (const Edit &E : Edits) {
    const auto [It, New] = Files.try_emplace(E.From.File);
    if (New) {
      const auto Buffer = MemoryBuffer::getFile(E.From.File);
      if (!Buffer || xxh3_64bits((*Buffer)->getBuffer()) != E.Checksum)
        return createStringError("'" + E.From.File +
                                 "' changed while it was "
                                 "linted, so nothing was fixed; run again");
      It->second.Before = (*Buffer)->getBuffer();
    }
    It->second.Edits.push_back(E);
  }
  for (auto &[Path, Change] : Files)
    formatEdits(Path, Change);
  return Files;
}

bool isReadOnly(StringRef Path) {
  const ErrorOr<sys::fs::perms> Mode = sys::fs::getPermissions(Path);
  return Mode && (!(*Mode & sys::fs::all_write) || !sys::fs::can_write(Path));
}

static Error writeTo(int Descriptor, StringRef Text, bool Close) {
  raw_fd_ostream Out(Descriptor, Close);
  Out << Text;
  Out.flush();
  const std::error_code Failure = Out.error();
  Out.clear_error();
  return errorCodeToError(Failure);
}

/// In one step, unless a new file would lose the old one's owner or links.
static Error replace(const std::string &Path, StringRef Text) {
  sys::fs::file_status Old;
  if (const std::error_code Failure = sys::fs::status(Path, Old))
    return errorCodeToError(Failure);
  auto Copy = sys::fs::TempFile::create(Path + ".warplint-%%%%%%");
  if (!Copy)
    return Copy.takeError();
  // Writing the copy first also shows that the disk has room.
  if (Error Failure = writeTo(Copy->FD, Text, /*Close=*/false))
    return joinErrors(std::move(Failure), Copy->discard());
  if (Old.getLinkCount() == 1 &&
      !fchown(Copy->FD, Old.getUser(), Old.getGroup()) &&
      !sys::fs::setPermissions(Copy->FD, Old.permissions()))
    return Copy->keep(Path);
  if (Error Failure = Copy->discard())
    return Failure;
  int Descriptor = 0;
  if (const std::error_code Failure =
          sys::fs::openFileForWrite(Path, Descriptor))
    return errorCodeToError(Failure);
  return writeTo(Descriptor, Text, /*Close=*/true);
}

Error writeRewrites(const Rewrites &Files) {
  for (const auto &[Path, Change] : Files)
    if (isReadOnly(Path))
      return createStringError("'" + Path +
                               "' is read-only, so nothing was fixed");
  for (const auto &[Path, Change] : Files)
    if (Error Failure = replace(Path, Change.after()))
      return createStringError("cannot fix '" + Path +
                               "': " + toString(std::move(Failure)));
  return Error::success();
}

} // namespace warplint
