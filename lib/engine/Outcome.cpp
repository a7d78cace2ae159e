#include "engine/Outcome.h"

namespace warplint {

// A tile is the longest edit, and in real programs gains about half of what is
// predicted.
double marginFor(Remedy::Kind Is) { return Is == Remedy::Kind::Tile ? 2 : 1.2; }

double gainOf(const Time &Before, const Time &After) {
  return std::round(100 * Before.Total / After.Total) / 100;
}

/// An edit that is written for the user beats work by hand that gains up to
/// twice as much.
static void preferEdit(Outcome &Best, llvm::ArrayRef<Outcome> Paying) {
  const double Least = Best.gain() / 2;
  for (const Outcome &Other : Paying)
    if (Other.gain() >= Least && Other.By != Best.By && Other.By->Edit &&
        !Best.By->hasEdit() && Other.By->hasEdit())
      Best = Other;
}

Outcomes bestOf(llvm::ArrayRef<const Warning::Alternative *> Alternatives,
                Estimator &In, const Changes &Given, bool MayRegroup) {
  MayRegroup &= llvm::none_of(Given, std::mem_fn(&Remedy::regroups));
  const Time Before = In.time(Given.getArrayRef());
  std::array<Outcome, 2> ByLayout;
  llvm::SmallVector<Outcome, 2> Paying;
  for (const Warning::Alternative *Own : Alternatives) {
    if (Own->Change->regroups() && !MayRegroup)
      continue;
    Changes All = Given;
    All.insert(&*Own->Change);
    const Outcome Tried{Own, &In,    Given,
                        All, Before, In.time(All.getArrayRef())};
    Outcome &Best = ByLayout[Own->ChangesLayout];
    if (!Best.By ||
        Tried.gain() >
            Best.gain() * (Best.pays() ? marginFor(Own->Change->Is) : 1))
      Best = Tried;
    if (Tried.pays() && !Own->ChangesLayout)
      Paying.push_back(Tried);
  }
  if (Paying.size() > 1)
    preferEdit(ByLayout.front(), Paying);
  const auto &[Keeping, Changing] = ByLayout;
  if (!Keeping.pays() && Changing.gain() > Keeping.gain() &&
      !(Changing.By->OthersDepend && Keeping.gain() >= DefaultMinGain))
    return {Changing, {}};
  return {Keeping,
          Changing.gain() > Keeping.gain() * marginFor(Remedy::Kind::Interleave)
              ? Changing
              : Outcome()};
}

} // namespace warplint
