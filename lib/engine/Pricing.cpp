#include "engine/Pricing.h"
#include "engine/KernelCheck.h"
#include "engine/Payoffs.h"
#include "llvm/ADT/MapVector.h"

namespace warplint {

/// A template may have hundreds of instantiations, which differ little.
constexpr unsigned MaxInstances = 4;

using Way = Warning::Way;

/// The warnings that one edit ends.
struct Pricing::Group {
  KernelCheck *Check = nullptr;
  std::vector<Warning *> Members;
  bool Suppressed = false;

  bool isDoubted() const {
    return llvm::none_of(Members,
                         [](const Warning *W) { return W->Doubt.empty(); });
  }

  using WideWays = std::map<std::pair<Remedy::Kind, int64_t>, Way *>;
  /// Joins the ways of its members, and those of all groups that are
  /// KernelWide.
  Choice choice(std::deque<Way> &Ways, WideWays &Wide) const;
};

std::vector<Pricing::Group> Pricing::groupsOf(KernelCheck &Check) {
  llvm::MapVector<Warning::Cause, Group, std::map<Warning::Cause, unsigned>>
      Causes;
  for (Warning &W : Check.pending()) {
    W.Minor = W.Pedantic;
    if (!W.Ways.empty())
      Causes[W.cause()].Members.push_back(&W);
  }
  std::vector<Group> Result;
  std::map<std::pair<clang::SourceLocation, decltype(Warning::Edit)>, size_t>
      Edits;
  for (Group &G : llvm::make_second_range(Causes)) {
    const Warning &First = **llvm::min_element(
        G.Members, [](auto *A, auto *B) { return A->rank() < B->rank(); });
    G.Check = &Check;
    G.Suppressed = Check.isSuppressed(First);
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

Choice Pricing::Group::choice(std::deque<Way> &Ways, WideWays &Wide) const {
  Choice Result;
  Result.Rule = Check->name();
  Result.Members = Members;
  Result.Counts = !Suppressed && !isDoubted();
  std::vector<Warning *> Ranked = Members;
  llvm::sort(Ranked, [](auto *A, auto *B) {
    return std::pair(A->rank(), A) < std::pair(B->rank(), B);
  });
  Result.First = Ranked.front();
  for (const Warning *W : Ranked)
    for (const Way &Own : W->Ways) {
      if (!Own.Change || (!W->Doubt.empty() && Result.First->Doubt.empty()))
        continue;
      auto *const Same = llvm::find_if(Result.Ways, [&](const Way *Other) {
        return Other->Change->Is == Own.Change->Is;
      });
      const bool Listed = Same != Result.Ways.end();
      Way *Known = Listed ? *Same : nullptr;
      Way *&Joined = Own.KernelWide && !Suppressed
                         ? Wide[{Own.Change->Is, Own.Change->Number}]
                         : Known;
      if (Joined)
        Joined->Change->absorb(*Own.Change);
      else
        Joined = &Ways.emplace_back(Own);
      if (!Listed)
        Result.Ways.push_back(Joined);
    }
  return Result;
}

void Pricing::run(const KernelModel &Model,
                  llvm::ArrayRef<KernelCheck *> Checks) {
  // What is pedantic at any gain is priced apart, so that showing it changes no
  // other estimate.
  std::vector<Group> Sure, Doubted;
  for (KernelCheck *Check : Checks)
    for (Group &G : groupsOf(*Check))
      if (!G.isDoubted())
        Sure.push_back(std::move(G));
      else if (Check->emitsPedantic())
        Doubted.push_back(std::move(G));
  price(Model, Sure);
  price(Model, Doubted);
  for (KernelCheck *Check : Checks)
    llvm::erase_if(Check->pending(), [&](Warning &W) {
      if (Check->matters(W))
        return false;
      W.ExplainedBy = Check->name();
      W.Edit.reset();
      return W.Pays.Gain == 0;
    });
}

void Pricing::price(const KernelModel &Model, llvm::ArrayRef<Group> Groups) {
  std::set<Key> Keys;
  for (const Group &G : Groups)
    for (const Warning *W : G.Members)
      Keys.emplace(G.Check, W->cause(), W->Figures, W->Minor, G.isDoubted());
  bool IsNew = Model.IsFunction;
  for (const Key &K : Model.IsFunction ? std::set<Key>() : Keys)
    IsNew |= ++Priced[K] <= MaxInstances;
  if (!IsNew) {
    for (const Group &G : Groups)
      for (Warning *W : G.Members)
        W->Pedantic = true;
    return;
  }

  std::deque<Way> Ways;
  Group::WideWays Wide;
  std::vector<Choice> Choices;
  Choices.reserve(Groups.size());
  for (const Group &G : Groups)
    Choices.push_back(G.choice(Ways, Wide));
  choose(Choices, Model, On);

  for (const auto &[G, C] : llvm::zip(Groups, Choices))
    for (Warning *W : G.Members) {
      W->Pays = C.Pays;
      if (C.Chosen && C.Chosen->KernelWide && C.Counts)
        W->Edit = {W->Function->getLocation(), C.Pays.By};
      G.Check->setTier(*W);
    }
}

} // namespace warplint
