// What a kernel's addresses show of layouts that are given at run time.

#ifndef WARPLINT_WARP_VIEWS_H
#define WARPLINT_WARP_VIEWS_H

#include "model/Algebra.h"
#include "warp/Warp.h"

namespace warplint {

/// Fills in the model's Views and RowBounds.
void findLayouts(KernelModel &Model);

/// The strides that are taken to be 1 under \p L: the innermost of each view,
/// unless the launch gives it, or gives another as 1.
llvm::SmallVector<const Value *, 2> unitStrides(const KernelModel &Model,
                                                const Launch &L);

/// Expands an address as it is for most threads of one launch: without clamps
/// and factors of 1, and with each remainder as an atom.
class AddressAlgebra : public Algebra {
public:
  AddressAlgebra(const KernelModel &Model, const Configuration &Config)
      : Algebra(Model), Config(Config) {}

private:
  Polynomial expandOnce(const Value *V) override;

  const Configuration &Config;
};

} // namespace warplint

#endif
