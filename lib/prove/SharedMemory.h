// Shared memory during a run: who last touched each word, and what it holds.

#ifndef WARPLINT_PROVE_SHAREDMEMORY_H
#define WARPLINT_PROVE_SHAREDMEMORY_H

#include "prove/Arrivals.h"
#include "prove/Overruns.h"

namespace warplint {

/// Without the schedule's data it cannot tell that threads store one value, so
/// its races are only candidates.
class SharedMemory : public BlockRun::Monitor {
public:
  SharedMemory(BlockEvaluator &Values, Witnesses &Found);

  void access(const Access &A, const Threads &By) override;
  void sync(const Sync &S, const Threads &By) override { Clock.arrive(S, By); }
  void skipped(const Schedule::Body &Rest) override;

private:
  /// One thread's access.
  struct Use {
    const Access *Makes = nullptr;
    Arrivals::Time When;
    uint16_t Thread = 0;
    Reach Came = Reach::No;
    Trust Rests = Trust::Fact;
    bool ByData = false;
  };

  struct Held {
    int64_t Number = 0;
    uint64_t Symbol = 0;
    Origin From = Origin::Lost;
    Trust Rests = Trust::Fact;
  };

  struct Word {
    Use Store;
    /// By two threads, of different warps where there are such.
    std::array<Use, 2> Loads, Atomics;
    Held Data;
    /// The step of the run that last changed it.
    uint32_t Changed = 0;
    /// If several threads stored what may be one value, their place in Groups.
    uint32_t Group = 0;
    /// The store that an absent thread would have made.
    Use Owed;
  };

  /// Where one thread's access goes.
  struct Place {
    size_t Array = 0;
    int64_t Offset = 0;
    uint64_t Symbol = 0;
  };

  std::optional<Place> locate(const Access &A, const BlockValue &Address,
                              size_t Thread) const;
  Word &wordAt(const Place &P);
  bool isIndexedByData(const Access &A, const BlockValue &Address);
  void touch(const Use &Now, const Place &P, const Threads &By,
             const BlockValue *Stored);
  void store(Word &W, const Use &Now, const Place &P, const Threads &By,
             const Held &Data);
  void checkOwed(const Word &W, const Use &Now, const Place &P,
                 const Threads &By);
  void conflict(const Use &Before, const Use &Now, const Place &P);
  void report(Race Seen);
  void remember(std::array<Use, 2> &Kept, const Use &Now) const;
  void defineLoad(const Access &A, const BlockValue &Address);

  BlockEvaluator &Values;
  Witnesses &Found;
  Arrivals Clock;
  Overruns Bounds;
  /// The bytes of the narrowest access, and so of a Word.
  int64_t WordBytes = 4;
  std::vector<std::vector<Word>> Arrays;
  std::vector<std::optional<int64_t>> Extents;
  /// By array, the last step that stored to a word that is not known.
  std::vector<uint32_t> Clobbered;
  /// The words whose addresses have an unknown part.
  llvm::DenseMap<uint64_t, Word> Symbolic;
  std::vector<PerThread<Reach>> Groups = {{}};
  llvm::DenseMap<const Access *, bool> ByData;
  /// Loads that only start an atomic update of the same word.
  llvm::DenseSet<const Access *> Probes;
  /// The best witness in this step.
  std::optional<Race> Worst;
  /// The last step whose store several threads made to one word.
  uint32_t RepeatedStep = 0;
  uint32_t Step = 0, GroupStep = 0;
};

} // namespace warplint

#endif
