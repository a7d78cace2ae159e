// What a loop carries from trip to trip, and whether its order matters.
//
//     s += x[i];  m = fmaxf(m, x[i]);      // reductions, each by one operator
//     if (x[i] > m) m = x[i], at = i;      // and the place of a maximum
//     s = x[i] - s;  s = fmaxf(s + x[i], 0);  t += s;    // ordered

#ifndef WARPLINT_PROVE_RECURRENCES_H
#define WARPLINT_PROVE_RECURRENCES_H

#include "model/KernelModel.h"
#include "llvm/ADT/MapVector.h"
#include <set>

namespace warplint {

enum class Reduction : uint8_t {
  Sum,
  Product,
  Min,
  Max,
  And,
  Or,
  Xor,
  /// A fixed value if any trip sets it, as in `if (c) found = true`.
  AnyOf,
  /// What goes with the trip that has a Min or a Max.
  AtExtreme,
};

class Recurrences {
public:
  /// From each value as a trip finds it, to what the trip leaves in its place.
  using Carried = llvm::MapVector<const Value *, const Value *>;

  /// \p Uses are the other values that `dependsOnTrips` will be asked about.
  Recurrences(const Loop &L, const KernelModel &Model, Carried All,
              llvm::ArrayRef<const Value *> Uses);

  /// The one operator by which \p Start is combined with values that no earlier
  /// trip affects; nothing if there is none.
  std::optional<Reduction> reductionOf(const Value *Start) const;
  bool dependsOnTrips(const Value *V) const { return Sources.lookup(V); }

private:
  struct Match {
    /// The carried value, or the Phi of an inner loop that stands for it.
    const Value *Running = nullptr;
    std::optional<Reduction> By = std::nullopt;
    /// What an AnyOf is set to.
    const Value *Fixed = nullptr;
    unsigned Steps = 0;
    /// The other tests that it is updated under, and whether each must hold.
    std::set<std::pair<const Value *, bool>> Tests = {};
    /// For AtExtreme, the Min or Max that it goes with.
    const Value *Extreme = nullptr;

    bool adopt(Reduction Other) {
      return std::exchange(By, Other).value_or(Other) == Other;
    }
  };
  /// A choice by `Low < High` or `Low <= High`.
  struct Comparison {
    const Value *Low, *High, *Then, *Else;
  };

  void trace(std::vector<const Value *> Pending);
  bool matches(const Value *V, Match &M, unsigned Depth) const;
  bool matchesChoice(const Value *V, Match &M, unsigned Depth) const;
  std::optional<Reduction> operatorOf(const Value *V) const;
  std::optional<Comparison> comparisonIn(const Value *Choice) const;
  bool takesExtreme(const Value *Running, const Value *Candidate,
                    Reduction By) const;

  const Loop &L;
  const KernelModel &Model;
  const Carried All;
  /// The carried value that each depends on; the loop's counter for several.
  llvm::DenseMap<const Value *, const Value *> Sources;
  std::vector<const Value *> Traced;
};

} // namespace warplint

#endif
