#include "engine/EditChoice.h"
#include "engine/KernelCheck.h"
#include "llvm/ADT/MapVector.h"

namespace warplint {

using EditsByCause = std::map<Warning::Cause, SharedRepair>;

static SharedRepair editOf(const Warning &W, Remedy::Kind Is,
                           KernelCheck &Check) {
  for (const Warning::Alternative &Own : W.Alternatives)
    if (Own.Change && Own.Change->Is == Is && Own.Edit && Check.mayFix())
      return Own.Edit();
  return nullptr;
}

static bool haveSameEdits(const Repair &A, const Repair &B) {
  return llvm::equal(A.Edits, B.Edits, [](auto &X, auto &Y) {
    return X.RemoveRange.getAsRange() == Y.RemoveRange.getAsRange() &&
           X.CodeToInsert == Y.CodeToInsert;
  });
}

/// Of an access that several calls reach: the edit on which they agree, or a
/// refusal, or null.
static SharedRepair agreedEdit(llvm::ArrayRef<const Warning *> Calls,
                               Remedy::Kind Is, KernelCheck &Check) {
  SharedRepair First = editOf(*Calls.front(), Is, Check);
  for (const Warning *W : Calls.drop_front()) {
    if (!First || First->Edits.empty() || First->OfKernel)
      break;
    const SharedRepair Own = editOf(*W, Is, Check);
    if (Own && haveSameEdits(*First, *Own) &&
        Own->Holds.assumptions() == First->Holds.assumptions())
      continue;
    Repair Both = *First;
    Both.Holds.add(Own ? Own->Holds : Proof());
    if (!Both.Holds.require(Own && haveSameEdits(*First, *Own), W->Location,
                            "its callers need different edits"))
      Both.Edits.clear();
    First = std::make_shared<Repair>(std::move(Both));
  }
  return First;
}

/// A cause has one edit, that of its first access to have one. Its other
/// accesses wait for a later pass.
static EditsByCause editsFor(const Choice &Made, Remedy::Kind Is,
                             KernelCheck &Check) {
  using Site = std::pair<Warning::Cause, clang::SourceLocation>;
  llvm::MapVector<Site, llvm::SmallVector<const Warning *, 1>,
                  std::map<Site, unsigned>>
      Sites;
  for (const Warning *W : Made.Members)
    Sites[{W->cause(), W->Sites.front()}].push_back(W);
  EditsByCause Result;
  for (const auto &[Where, Calls] : Sites)
    if (SharedRepair &Known = Result[Where.first];
        !Known || Known->Edits.empty())
      if (SharedRepair Own = agreedEdit(Calls, Is, Check);
          Own && (!Known || !Own->Edits.empty()))
        Known = std::move(Own);
  return Result;
}

void addEdits(const Choice &Made, KernelCheck &Check) {
  // Most findings are pedantic, and a proof takes long.
  if (!Made.Chosen || !Made.MootAfter.empty() ||
      (!Check.emitsPedantic() && llvm::none_of(Made.Members, [&](auto *W) {
        return W->Basis.DoubleOnly || Check.tierOf(*W) == Tier::Warning;
      })))
    return;
  // A finding may be reported for its memory, and its edit gain nothing.
  const bool Gains = Made.Advised.Pays.Gain >= DefaultMinGain;
  for (const Warning::Alternative *Own : Made.Alternatives) {
    const bool IsAdvised = Gains && Own == Made.Chosen;
    if (!IsAdvised && !llvm::is_contained(Made.Harmless, Own))
      continue;
    EditsByCause Edits = editsFor(Made, Own->Change->Is, Check);
    for (Warning *W : Made.Members)
      if (const SharedRepair &Found = Edits[W->cause()]; Found && IsAdvised)
        W->Repair = Found;
      else if (Found && !Found->Edits.empty())
        W->AlsoSuit.push_back(Found);
  }
}

} // namespace warplint
