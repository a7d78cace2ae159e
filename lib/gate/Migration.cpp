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

/// 'p.view.data' is now 'p.view', and a long path was cut to 'p...data'.
static bool wasSpelled(StringRef Was, const std::string &Now) {
  return Was == Now || Was.starts_with(Now + ".") || Was.ends_with("." + Now) ||
         (Was.contains("...") &&
          Was.split('.').first == StringRef(Now).split('.').first);
}

void Baseline::migrate(ArrayRef<Finding> Shown, ArrayRef<Finding> Unshown,
                       bool ForWriting) {
  if (!PredatesGains)
    return;
  // By file, kernel without its namespace, and check.
  std::map<std::array<StringRef, 3>, std::vector<const Entries::value_type *>>
      ByKernel;
  const Entries Old = Counts;
  for (const auto &Entry : Old) {
    const Key &K = Entry.first;
    ByKernel[{K.File, StringRef(K.Function).substr(K.Function.rfind(':') + 1),
              K.Check}]
        .push_back(&Entry);
  }
  std::vector<const Finding *> All = partsOf(Shown);
  append_range(All, partsOf(Unshown));
  std::set<Key> Current, Moved;
  for (const Finding *F : All)
    Current.insert(keyOf(*F));

  std::map<Key, unsigned> Used;
  for (const Finding *F : All) {
    const Key Now = keyOf(*F);
    const auto Listed =
        ByKernel.find({nameOf(F->KernelAt.File), F->Kernel, F->Check});
    if (Old.count(Now) || Listed == ByKernel.end())
      continue;
    for (const auto &[Was, Limits] : make_pointee_range(Listed->second)) {
      const auto &[Limit, Count] = *Limits.rbegin();
      const bool Spelled = wasSpelled(Was.Subject, Now.Subject),
                 Free = !Current.count(Was);
      // One entry stood for every lambda that its launcher ran.
      if (Was.Function == Now.Function
              ? Spelled && Free && Used[Was]++ < Count
              : StringRef(Now.Function).ends_with("operator()") &&
                    (Spelled || Free)) {
        ++Counts[Now][Limit];
        Moved.insert(Was);
        break;
      }
    }
  }
  erase([&](const Key &K) { return Moved.count(K) && !Current.count(K); });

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
