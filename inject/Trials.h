// Decides at which launches to try a kernel's edits, and makes it safe to.

#ifndef WARPLINT_INJECT_TRIALS_H
#define WARPLINT_INJECT_TRIALS_H

#include "inject/Allocations.h"
#include "inject/Barrier.h"
#include "inject/Recorder.h"
#include <set>

namespace warplint::inject {

class Trials {
public:
  /// \p Captures counts the streams that are being captured into graphs.
  Trials(Channel &Command, Recorder &Record, std::vector<std::string> Edited,
         const std::atomic<int> &Captures)
      : Command(Command), Record(Record), Edited(std::move(Edited)),
        Captures(Captures) {}

  /// Call it before \p L enters the barrier.
  void consider(const Kernel &Of, const Launch &L, const Recorder::Row &Kind);

  void moduleLoaded(std::string_view Cubin);
  /// The program has done something that no snapshot covers.
  void forbid(const char *Why) { Forbidden = Why; }

  Barrier Door;
  Allocations Memory;
  std::atomic<int> Contexts = 0;

private:
  struct History {
    uint64_t Launches = 0;
    unsigned Trials = 0;
    double MostThreads = 0;
    std::set<uint32_t> Rows;
    std::set<std::vector<Address>> Patterns;
    bool HasEvidence = false;

    bool isDue(uint32_t Row, double Threads) const;
  };

  wire::TrialRequest request(const Kernel &Of, const Launch &L, uint32_t Row);
  /// "" if the process has done nothing that bars a trial.
  std::string refusalOf(const Kernel &Of) const;
  void requireQuiet(const Kernel &Of);

  Channel &Command;
  Recorder &Record;
  const std::vector<std::string> Edited;
  const std::atomic<int> &Captures;
  std::atomic<const char *> Forbidden = nullptr;
  /// The modules that are loaded meanwhile are not the program's.
  std::atomic<bool> InTrial = false;
  /// The heap of device code is no allocation that can be saved.
  std::atomic<bool> HasHeap = false;

  std::mutex OneAtATime, CubinLock;
  std::map<const Kernel *, History> Histories;
  std::set<std::string> Cubins;
};

} // namespace warplint::inject

#endif
