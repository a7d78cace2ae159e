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
  bool isKept(const Object &O) const { return Observed[O.Id]; }
  const llvm::BitVector &values() const { return Values; }

private:
  void push(const Value *V);
  void push(const Point &P);
  void push(const Object &O);
  void push(const Access &A);
  void pushAssigned(const Object &O);
  void propagate();

  llvm::ArrayRef<Assignment> Assignments;
  llvm::BitVector Values, Observed;
  llvm::DenseSet<const Loop *> Running;
  /// Each object's last assignment, and for each of those the one before. Few
  /// kernels need them, so they are listed on first use.
  std::vector<const Assignment *> Latest, Earlier;
  llvm::DenseMap<const Object *, std::vector<const Access *>> SharedStores;
  std::vector<const Value *> Pending;
};

} // namespace warplint

#endif
