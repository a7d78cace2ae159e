// Bugs, each as named threads of one block show it.

#ifndef WARPLINT_PROVE_WITNESS_H
#define WARPLINT_PROVE_WITNESS_H

#include "model/KernelModel.h"
#include "prove/BlockSetup.h"
#include "prove/BlockValue.h"

namespace warplint {

struct Witness {
  BlockSetup In;
  /// The boldest choice of input that it takes.
  Trust Rests = Trust::Fact;
  /// The memory at fault, if any, and the byte in it if that is a number.
  const Object *Target = nullptr;
  std::optional<int64_t> Offset;
};

struct ThreadAccess {
  const Access *Makes = nullptr;
  int64_t Thread = 0;
};

/// In the order in which they would run, if all threads were in step.
struct Race : Witness {
  ThreadAccess First, Second;
  /// One index comes from the data, and was taken to be zero.
  bool IndexedByData = false;
  /// Several threads compute the second's word from what that memory held. No
  /// barrier between the two mends that.
  bool UpdatedBySeveral = false;

  bool isWithinWarp() const {
    return First.Thread / WarpSize == Second.Thread / WarpSize;
  }
};

struct Divergence : Witness {
  /// A barrier or a shuffle, with a thread that is at it and one that is not.
  const Sync *Skipped = nullptr;
  int64_t Present = 0, Absent = 0;
  /// Where the absent one waits instead.
  const Sync *Later = nullptr;
  /// Or else it has left without this store, and another reads that word.
  const Access *Omitted = nullptr;
  ThreadAccess Reader;
};

struct Overrun : Witness {
  ThreadAccess By;
  int64_t Extent = 0;
};

struct Witnesses {
  std::vector<Race> Races;
  std::vector<Divergence> Divergences;
  std::vector<Overrun> Overruns;
  /// Why the first run of shared memory did not get to the end; "" if it did.
  llvm::StringRef Unfinished;

  bool empty() const {
    return Races.empty() && Divergences.empty() && Overruns.empty();
  }
};

} // namespace warplint

#endif
