#include "engine/Pricing.h"
#include "engine/EditChoice.h"
#include "engine/KernelCheck.h"
#include "engine/Payoffs.h"
#include "llvm/ADT/MapVector.h"

namespace warplint {

namespace {

using Alternative = Warning::Alternative;

/// Of the warnings that one edit ends, the least gives its advice first.
std::pair<bool, bool> rank(const Warning *W) {
  return {W->Basis.isMinor(), !W->Basis.Doubt.empty()};
}

/// The warnings that one edit ends.
struct Group {
  KernelCheck *Check = nullptr;
  std::vector<Warning *> Members;
  bool Suppressed = false;

  bool isDoubted() const {
    return llvm::none_of(
        Members, [](const Warning *W) { return W->Basis.Doubt.empty(); });
  }

  using WideAlternatives =
      std::map<std::pair<Remedy::Kind, int64_t>, Alternative *>;
  /// Joins the alternatives of its members, and those of all groups that are
  /// KernelWide.
  Choice choice(std::deque<Alternative> &Alternatives,
                WideAlternatives &Wide) const;
};

std::vector<Group> groupsOf(KernelCheck &Check) {
  llvm::MapVector<Warning::Cause, Group, std::map<Warning::Cause, unsigned>>
      Causes;
  for (Warning &W : Check.pending())
    if (!W.Alternatives.empty())
      Causes[W.cause()].Members.push_back(&W);
  std::vector<Group> Result;
  std::map<std::pair<clang::SourceLocation, decltype(Warning::Edit)>, size_t>
      Edits;
  for (Group &G : llvm::make_second_range(Causes)) {
    const Warning &First = **llvm::min_element(
        G.Members, [](auto *A, auto *B) { return rank(A) < rank(B); });
    G.Check = &Check;
    G.Suppressed = Check.isSuppressed(First.Location, First.Sites.front());
    const auto Edit = G.Suppressed || G.isDoubted() ? std::nullopt : First.Edit;
    for (Warning *W : G.Members)
      W->Edit = Edit;
    const size_t Place =
        Edit ? Edits
                   .try_emplace({First.Function->getLocation(), Edit},
                                Result.size())
                   .first->second
             : Result.size();
    if (Place == Result.size())
      Result.push_back(std::move(G));
    else
      llvm::append_range(Result[Place].Members, G.Members);
  }
  return Result;
}

Choice Group::choice(std::deque<Alternative> &Alternatives,
                     WideAlternatives &Wide) const {
  Choice Result;
  Result.Rule = Check->name();
  Result.Members = Members;
  Result.Counts = !Suppressed && !isDoubted();
  std::vector<Warning *> Ranked = Members;
  llvm::sort(Ranked, [](auto *A, auto *B) {
    return std::pair(rank(A), A) < std::pair(rank(B), B);
  });
  Result.First = Ranked.front();
  llvm::SmallVector<Alternative *, 2> Offered;
  for (const Warning *W : Ranked)
    for (const Alternative &Own : W->Alternatives) {
      if (!Own.Change ||
          (!W->Basis.Doubt.empty() && Result.First->Basis.Doubt.empty()))
        continue;
      auto *const Same = llvm::find_if(Offered, [&](const Alternative *Other) {
        return Other->Change->Is == Own.Change->Is;
      });
      const bool Listed = Same != Offered.end();
      Alternative *Known = Listed ? *Same : nullptr;
      Alternative *&Joined = Own.KernelWide && !Suppressed
                                 ? Wide[{Own.Change->Is, Own.Change->Number}]
                                 : Known;
      if (Joined)
        Joined->Change->absorb(*Own.Change);
      else
        Joined = &Alternatives.emplace_back(Own);
      if (!Listed)
        Offered.push_back(Joined);
    }
  llvm::append_range(Result.Alternatives, Offered);
  return Result;
}

void priceGroups(const KernelModel &Model, llvm::ArrayRef<Group> Groups,
                 const Gpu &On) {
  if (Groups.empty())
    return;
  std::deque<Alternative> Alternatives;
  Group::WideAlternatives Wide;
  std::vector<Choice> Choices;
  Choices.reserve(Groups.size());
  for (const Group &G : Groups)
    Choices.push_back(G.choice(Alternatives, Wide));
  choose(Choices, Model, On, Groups.front().Check->places());

  for (const auto &[G, C] : llvm::zip(Groups, Choices)) {
    for (Warning *W : G.Members) {
      W->Advised = C.Advised;
      W->OtherLayout = C.OtherLayout;
      W->Basis.MootAfter = C.MootAfter;
      if (!C.Chosen || !C.MootAfter.empty())
        continue;
      if (C.Chosen->OthersDepend && W->Basis.Doubt.empty() &&
          C.Advised.Pays.Gain >= DefaultMinGain)
        W->Basis.Doubt =
            "only another layout would help, and the buffer is the caller's";
      else if (C.Joined || (C.Chosen->KernelWide && C.Counts))
        W->Edit = {W->Function->getLocation(), C.Chosen->Change->Is};
    }
    addEdits(C, *G.Check);
  }
}

/// A rule that is switched off is not among \p Checks, and so explains nothing.
void markExplained(llvm::ArrayRef<KernelCheck *> Checks) {
  llvm::DenseSet<std::pair<llvm::StringRef, const Loop *>> Warned;
  for (KernelCheck *Check : Checks)
    for (const Warning &W : Check->pending())
      if (W.InLoop && Check->tierOf(W) == Tier::Warning)
        Warned.insert({Check->name(), W.InLoop});
  for (KernelCheck *Check : Checks)
    for (Warning &W : Check->pending())
      if (Warned.contains({W.YieldsTo, W.InLoop}))
        W.Basis.ExplainedBy = W.YieldsTo;
}

} // namespace

void price(const KernelModel &Model, llvm::ArrayRef<KernelCheck *> Checks,
           const Gpu &On) {
  // What is pedantic at any gain is priced apart, so that showing it changes no
  // other estimate.
  std::vector<Group> Sure, Doubted;
  for (KernelCheck *Check : Checks)
    for (Group &G : groupsOf(*Check))
      if (!G.isDoubted())
        Sure.push_back(std::move(G));
      else if (Check->emitsPedantic())
        Doubted.push_back(std::move(G));
  priceGroups(Model, Sure, On);
  priceGroups(Model, Doubted, On);
  markExplained(Checks);
}

} // namespace warplint
