// Chooses each warning's advice, and estimates what it gains.

#ifndef WARPLINT_ENGINE_PRICING_H
#define WARPLINT_ENGINE_PRICING_H

#include "engine/Warning.h"

namespace warplint {

class KernelCheck;

/// Prices what \p Checks have just found in \p Model, and notes which warnings
/// another explains. No other model has a say in that.
void price(const KernelModel &Model, llvm::ArrayRef<KernelCheck *> Checks,
           const Gpu &On);

} // namespace warplint

#endif
