// The part of an exact model that a run of a block goes through: its accesses
// and barriers in order, loop by loop, and the values that those need.

#ifndef WARPLINT_PROVE_SCHEDULE_H
#define WARPLINT_PROVE_SCHEDULE_H

#include "model/KernelModel.h"
#include "llvm/ADT/DenseSet.h"

namespace warplint {

class Schedule {
public:
  /// Just one of the three is set.
  struct Event {
    const Access *Touches = nullptr;
    const Sync *Waits = nullptr;
    const Loop *Repeats = nullptr;

    const Point &at() const {
      return Touches ? Touches->At : Waits ? Waits->At : Repeats->At;
    }
  };

  /// Of a loop, or of the kernel.
  struct Body {
    std::vector<Event> Events;
    std::vector<const Value *> Phis, Results;
    /// In it or in its loops.
    bool HasBarrier = false, HasWarpSync = false, HasStore = false;
  };

  /// Without \p WithBarriers, only traps remain of the model's Syncs. With
  /// \p WithData, what is stored can be evaluated too.
  Schedule(const KernelModel &Model, llvm::ArrayRef<const Access *> Watched,
           bool WithBarriers, bool WithData);

  const Body &bodyOf(const Loop *L) const { return Bodies.at(L); }
  bool needs(const Value *V) const { return V && Slots[V->Id]; }
  /// Numbers the values that are needed, from 1.
  unsigned slotOf(const Value *V) const { return Slots[V->Id]; }
  size_t slots() const { return Homes.size(); }
  /// The innermost loop whose trips change \p V; null if there is none.
  const Loop *homeOf(const Value *V) const { return Homes[slotOf(V)]; }
  /// Whether the kernel may change what \p Load reads.
  bool isWritten(const Value *Load) const;

  const KernelModel &Model;
  const bool WithData;

private:
  void add(const Event &E);
  Body &enter(const Loop *L);
  void need(const Value *V);
  void findHomes();

  std::map<const Loop *, Body> Bodies;
  std::vector<unsigned> Slots;
  std::vector<const Loop *> Homes = {nullptr};
  std::vector<const Value *> Pending;
  llvm::DenseSet<const Object *> Written;
};

/// Whether \p V is computed from a value that \p Is, other than as the address
/// of a load.
bool dependsOn(const Value *V, llvm::function_ref<bool(const Value *)> Is);

} // namespace warplint

#endif
