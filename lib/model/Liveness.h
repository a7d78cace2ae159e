// Which values reach an observable effect. The optimiser deletes the rest.

#ifndef WARPLINT_MODEL_LIVENESS_H
#define WARPLINT_MODEL_LIVENESS_H

#include "model/KernelModel.h"
#include "llvm/ADT/DenseSet.h"

namespace warplint {

class Liveness {
public:
  /// Starts from the kernel's effects.
  explicit Liveness(const KernelModel &Model);

  /// Takes \p V to be observed as well, and with it all that it needs.
  void keep(const Value *V);
  /// Likewise for all that is ever stored in \p O, or reachable through it.
  void keep(const Object &O);

  bool isLive(const Value *V) const { return Values[V->Id]; }
  bool isLive(const Access &A) const;
  const llvm::BitVector &values() const { return Values; }

private:
  void push(const Value *V);
  void push(const Point &P);
  void push(const Object &O);
  void push(const Access &A);
  void propagate();

  llvm::BitVector Values;
  llvm::DenseSet<const Object *> Observed;
  llvm::DenseSet<const Loop *> Running;
  /// What is written to each object, and under which tests.
  llvm::DenseMap<const Object *, llvm::SmallVector<const Value *, 4>> Assigned;
  llvm::DenseMap<const Object *, std::vector<const Access *>> SharedStores;
  std::vector<const Value *> Pending;
};

} // namespace warplint

#endif
