// Reads a baseline that predates gains, such as one of version 1.
//
// Three things have changed since:
// - A finding in a lambda or functor was listed once for all of them, under the
//   kernel that ran it and that kernel's name for the buffer.
// - A buffer deep in a parameter was spelled another way.
// - A small case was never a warning, and so is not listed.

#include "gate/Baseline.h"
#include <set>

using namespace llvm;

namespace warplint {

static StringRef after(StringRef Separator, StringRef Name) {
  return Name.contains(Separator) ? Name.rsplit(Separator).second : Name;
}

static bool wasListedAs(const Baseline::Key &Old, const Baseline::Key &Now,
                        const Finding &F) {
  if (Old.Check != Now.Check ||
      !is_contained(F.Kernels, after("::", Old.Function)))
    return false;
  if (Old.Function != Now.Function)
    return StringRef(Now.Function).ends_with("operator()");
  // 'p.view.data' is now 'p.view', and a long path was cut to 'p...data'.
  const StringRef Was = Old.Subject;
  return Old.File == Now.File &&
         (Was.starts_with(Now.Subject + ".") ||
          Was.ends_with("." + Now.Subject) ||
          (Was.contains("...") &&
           Was.split('.').first == StringRef(Now.Subject).split('.').first));
}

void Baseline::migrate(ArrayRef<Finding> Shown, ArrayRef<Finding> Unshown,
                       bool ForWriting) {
  if (!PredatesGains)
    return;
  std::vector<const Finding *> All = partsOf(Shown);
  append_range(All, partsOf(Unshown));
  Entries Orphans = Counts;
  std::vector<const Finding *> Unlisted;
  for (const Finding *F : All) {
    Orphans.erase(keyOf(*F));
    if (!Counts.count(keyOf(*F)))
      Unlisted.push_back(F);
  }
  for (const Finding *F : Unlisted)
    if (const auto Old = find_if(Orphans,
                                 [&](const auto &Entry) {
                                   return wasListedAs(Entry.first, keyOf(*F),
                                                      *F);
                                 });
        Old != Orphans.end()) {
      ++Counts[keyOf(*F)][Old->second.rbegin()->first];
      Counts.erase(Old->first);
    }

  // What is written lists the small cases anyway.
  if (ForWriting)
    return;
  std::vector<const Finding *> Left = partsOf(Shown);
  Baseline(*this).removeHeldBack(Left, [](const Finding &) { return false; });
  for (const Finding *F : Left)
    if (F->Basis.isMinor() && !F->isPedantic())
      ++Counts[keyOf(*F)][Severity(*F)];
}

} // namespace warplint
