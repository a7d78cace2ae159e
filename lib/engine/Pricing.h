// Chooses each warning's way out, and estimates what it gains.

#ifndef WARPLINT_ENGINE_PRICING_H
#define WARPLINT_ENGINE_PRICING_H

#include "engine/Warning.h"

namespace warplint {

class KernelCheck;

class Pricing {
public:
  explicit Pricing(const Gpu &On) : On(On) {}

  /// Prices what \p Checks have just found in \p Model, and has them set the
  /// tiers.
  void run(const KernelModel &Model, llvm::ArrayRef<KernelCheck *> Checks);

private:
  struct Group;

  static std::vector<Group> groupsOf(KernelCheck &Check);
  void price(const KernelModel &Model, llvm::ArrayRef<Group> Groups);

  using Key = std::tuple<const KernelCheck *, Warning::Cause,
                         std::map<std::string, int64_t>, bool, bool>;

  const Gpu &On;
  /// In how many instantiations each cause was priced at each size.
  std::map<Key, unsigned> Priced;
};

} // namespace warplint

#endif
