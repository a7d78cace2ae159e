// What a kernel's addresses show of layouts that are given at run time.
//
// In `x[t * a + c * b]` no term steps by one element, so either stride may be
// the 1. That is a guess, made from a launch's `stride(-1)`, the order of an
// array or a record, or else the names.

#ifndef WARPLINT_WARP_VIEWS_H
#define WARPLINT_WARP_VIEWS_H

#include "model/Algebra.h"
#include "warp/Warp.h"

namespace warplint {

/// The run-time strides of one view of a buffer.
struct View {
  llvm::SmallVector<const Value *, 4> Strides;
  /// Null if only a launch can tell.
  const Value *Innermost = nullptr;
};

struct Layouts {
  /// As the strides' names suggest, and as if those said nothing.
  std::vector<View> Views, NamelessViews;
  /// The addresses that a thread loads the start and end of its row from, as in
  /// `first[t]` and `first[t + 1]`, and the bytes between those.
  llvm::DenseMap<const Value *, int64_t> RowBounds;
};

const Layouts &layoutsOf(const KernelModel &Model);

/// The strides that are taken to be 1 under \p L: the innermost of each view,
/// unless the launch gives it, or gives another as 1.
llvm::SmallVector<const Value *, 2> unitStrides(llvm::ArrayRef<View> Views,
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
