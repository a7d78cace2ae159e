#include "finding/Merge.h"
#include "llvm/ADT/SmallPtrSet.h"
#include <set>

namespace warplint {

namespace {

/// The least speaks for the others: a fix pays if it does anywhere.
auto weight(const Finding &F) {
  return std::tuple(F.isMasked(), F.Filtered, F.isHidden(), F.tier(),
                    !F.Basis.Doubt.empty(), F.InRecord.Is != Presence::Ran,
                    -F.gain(), F.Basis.isMinor());
}

auto content(const Finding &F) {
  return std::tie(F.At, F.Subject, F.Cause, F.Kernel, F.Instance.Name,
                  F.Problem, F.Facts, F.Guesses, F.Advised.Advice,
                  F.Advised.Pays.Total.Before, F.Instance.All,
                  F.Instance.Having);
}

void rank(std::vector<Finding> &All, Tie Break) {
  std::vector<std::pair<decltype(weight(All[0])), Finding *>> Order;
  Order.reserve(All.size());
  for (Finding &F : All)
    Order.emplace_back(weight(F), &F);
  llvm::sort(Order, [&](const auto &A, const auto &B) {
    return A.first != B.first || Break == Tie::First
               ? A < B
               : content(*A.second) < content(*B.second);
  });
  std::vector<Finding> Ranked;
  Ranked.reserve(All.size());
  for (Finding *F : llvm::make_second_range(Order))
    Ranked.push_back(std::move(*F));
  All = std::move(Ranked);
}

/// One text serves every sighting, so an edit must suit them all.
void reconcile(Fix &Known, const Finding &More) {
  auto IsSame = [&](const Fix &Other) {
    return Known.Edits == Other.Edits || Known.edits() == Other.edits();
  };
  const auto Also = llvm::find_if(More.AlsoSuit, IsSame);
  const Fix &Other = Also == More.AlsoSuit.end() ? More.Repair : *Also;
  if (Known.Edits && !IsSame(Other))
    Known.refuse(Other.Obstacle.Message.empty() ||
                         Other.Description != Known.Description
                     ? Note{More.At, "its instantiations, callers or units "
                                     "need different edits"}
                     : Other.Obstacle);
  Known.assume(Other.Assumptions);
}

/// Each instantiation counts once, however many units and accesses show it.
void addUsage(RecordMatch &Known, const RecordMatch &More) {
  if (More.Is > Known.Is)
    Known = More;
  if (More.Is < Known.Is)
    return;
  for (const Usage &U : More.Entries) {
    const auto It = llvm::partition_point(
        Known.Entries, [&](const Usage &Own) { return Own.Name < U.Name; });
    if (It == Known.Entries.end() || It->Name != U.Name)
      Known.Entries.insert(It, U);
    else
      It->Saves = std::max(It->Saves, U.Saves);
  }
}

/// The edits of all parts that have some, or else the first refusal.
Fix joinFixes(llvm::ArrayRef<Finding> Parts) {
  Fix All;
  const auto Edits = std::make_shared<std::vector<Edit>>();
  llvm::SmallPtrSet<const void *, 4> Seen;
  std::set<Edit> Made;
  for (const Finding &Part : Parts) {
    const Fix &Own = Part.Repair;
    if (!All.Edits && All.Description.empty() && !Own.Edits)
      All = Own;
    // An edit of a whole kernel is proved alone, so the next waits for a pass.
    if (!Own.Edits || (All.Edits && (All.OfKernel || Own.OfKernel)))
      continue;
    if (!All.Edits)
      All = {Own.Description, {}, Edits, {}};
    else if (!llvm::StringRef(All.Description).contains(Own.Description))
      All.Description += ", and " + Own.Description;
    All.assume(Own.Assumptions);
    All.OfKernel |= Own.OfKernel;
    if (Seen.insert(Own.Edits.get()).second)
      llvm::copy_if(Own.edits(), std::back_inserter(*Edits),
                    [&](const Edit &E) { return Made.insert(E).second; });
  }
  return All;
}

Finding joinParts(std::vector<Finding> Parts) {
  rank(Parts, Tie::Content);
  Finding All = Parts.front();
  All.Repair = joinFixes(Parts);
  for (const Finding &Part : llvm::drop_begin(Parts)) {
    llvm::append_range(All.Sites, Part.Sites);
    llvm::append_range(All.Kernels, Part.Kernels);
    addUsage(All.InRecord, Part.InRecord);
  }
  for (Finding &Part : Parts)
    Part.Repair = {};
  All.Parts = std::move(Parts);
  return All;
}

Finding withSortedLists(Finding F) {
  sortUnique(F.Sites);
  sortUnique(F.Kernels);
  return F;
}

} // namespace

bool countsToward(const Finding &Sighting, const Finding &Merged) {
  return Sighting.isMasked() == Merged.isMasked() &&
         Sighting.Basis.isMinor() == Merged.Basis.isMinor();
}

Finding mergeSightings(std::vector<Finding> Same, Tie Break) {
  if (Same.size() == 1)
    return std::move(Same.front());
  rank(Same, Break);
  Finding All = Same.front();
  llvm::erase_if(
      Same, [&](const Finding &F) { return F.isMasked() != All.isMasked(); });
  // With no estimate, Minor gives the tier, which is the speaker's.
  if (All.gain() > 0 && All.Basis.Does == Harm::Time)
    All.Basis.Minor =
        llvm::all_of(Same, [](const Finding &F) { return F.Basis.isMinor(); });
  All.Sites.clear();
  All.Size.clear();
  bool First = true;
  for (const Finding &F : Same) {
    llvm::append_range(All.Sites, F.Sites);
    All.Runs = std::max(All.Runs, F.Runs);
    addUsage(All.InRecord, F.InRecord);
    if (!countsToward(F, All))
      continue;
    llvm::append_range(All.Kernels, F.Kernels);
    for (const auto &[Name, Figure] : F.Size)
      All.Size[Name] = std::max(All.Size[Name], Figure);
    if (std::exchange(First, false))
      std::tie(All.Repair, All.AlsoSuit) = std::tie(F.Repair, F.AlsoSuit);
    reconcile(All.Repair, F);
    for (Fix &Other : All.AlsoSuit)
      reconcile(Other, F);
  }
  llvm::erase_if(All.AlsoSuit, [](const Fix &Other) { return !Other.Edits; });
  sortUnique(All.Kernels);
  return All;
}

std::vector<Finding> conclude(std::vector<Finding> All) {
  std::map<std::tuple<std::string, std::string, Location>, std::vector<Finding>>
      Causes;
  for (Finding &F : All)
    Causes[{F.Check, F.Subject, F.Cause}].push_back(std::move(F));

  std::vector<Finding> Result;
  std::map<std::tuple<std::string, Location, Location, std::string>,
           std::vector<Finding>>
      Edits;
  for (std::vector<Finding> &Same : llvm::make_second_range(Causes)) {
    Finding F = withSortedLists(mergeSightings(std::move(Same), Tie::Content));
    const auto &[Function, At, Remedy] = F.Joins;
    (Remedy.empty() || F.isMasked() ? Result
                                    : Edits[{F.Function, Function, At, Remedy}])
        .push_back(std::move(F));
  }
  for (std::vector<Finding> &Parts : llvm::make_second_range(Edits))
    Result.push_back(Parts.size() == 1
                         ? std::move(Parts.front())
                         : withSortedLists(joinParts(std::move(Parts))));
  llvm::sort(Result, [](const Finding &A, const Finding &B) {
    if (A.isBug() != B.isBug())
      return A.isBug();
    return std::tie(A.At, A.Check, A.Subject, A.Cause) <
           std::tie(B.At, B.Check, B.Subject, B.Cause);
  });
  return Result;
}

} // namespace warplint
