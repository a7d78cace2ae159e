#include "checks/unstored-result/DeadWork.h"
#include "checks/unstored-result/Keep.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "model/Source.h"

namespace warplint {
namespace {

class UnstoredResultCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    for (const DeadWork &Dead : findDeadWork(Model)) {
      if (!Dead.Loads && !Dead.Repeated && !Dead.WholeKernel &&
          Dead.Operations < MinOperations)
        continue;
      Warning W;
      W.Function = Dead.Anchor.In->Function;
      W.Location = W.Identity = innermostLocation(Dead.Anchor);
      for (const Work *Part : Dead.Parts)
        W.Sites.push_back(innermostLocation(Part->At));
      if (Dead.Holder)
        W.Subject = Dead.Holder->Variable->getNameAsString();
      W.Message = headline(Dead, W.Subject);
      const bool Timed =
          Dead.BetweenClocks ||
          llvm::any_of(Model.Launches, std::mem_fn(&Launch::Timed));
      const bool Benchmark = Timed || Dead.WholeKernel;
      // A dispatch over types and sizes makes some that are never meant to run.
      if (!Timed)
        W.Basis.DoubtOfSome = "other instantiations keep that work";
      W.Basis.Minor = !Benchmark && isLeftover(Dead);
      if (W.Basis.Minor && Dead.Holder)
        W.Identity = declaredAt(*Dead.Holder->Variable);
      explain(W, Dead, Model, Benchmark);
      if (Benchmark && Dead.Holder && mayFix())
        W.Repair = keepResult(*Dead.Holder, uses());
      report(std::move(W));
    }
  }

  /// Such as a counter or a value that an earlier version of the code needed.
  /// It takes no time, so only a loop's real work is worth a look.
  bool isLeftover(const DeadWork &Dead) const {
    return !Dead.Sink &&
           (!Dead.Repeated || (Dead.Operations < MinOperations && !Dead.Loads));
  }

  static std::string headline(const DeadWork &Dead, const std::string &Name) {
    std::string Amount = Dead.Loads ? counted(Dead.Loads, "load") : "";
    if (Dead.Operations)
      Amount +=
          (Dead.Loads ? " and " : "") + counted(Dead.Operations, "operation");
    const bool InShared = Dead.Holder && Dead.Holder->In == Space::Shared;
    return formatv("{0}, so the optimiser deletes {1}{2}",
                   !Dead.Holder ? "this result is never stored"
                   : InShared ? "nothing uses what is in shared '" + Name + "'"
                              : "the result in '" + Name + "' is never stored",
                   Dead.Repeated ? "a loop's " : "", Amount);
  }

  static void explain(Warning &W, const DeadWork &Dead,
                      const KernelModel &Model, bool Benchmark) {
    clang::SourceLocation End =
        Dead.Holder ? innermostLocation(Dead.LastWrite) : W.Location;
    if (Dead.Sink) {
      End = innermostLocation(Dead.Sink->At);
      W.note(End,
             Dead.Sink->Kind == FalseSinkKind::EmptyAsm
                 ? "an empty 'asm' does not keep it: ptxas deletes the work"
             : Dead.Sink->Kind == FalseSinkKind::VolatileLocal
                 ? "a volatile local does not keep it: ptxas deletes the work"
                 : "a cast to void does not keep it");
    } else if (Dead.SwitchedOffUse.isValid()) {
      End = Dead.SwitchedOffUse;
      W.note(End, "its use here is switched off at compile time");
    }
    if (Dead.WholeKernel)
      W.note(W.Location, "none of the work in kernel '" +
                             Model.Kernel->getNameAsString() + "' is left");
    if (Dead.BetweenClocks)
      W.note(W.Location, "it sits between two clock reads, which will not "
                         "include its time");
    if (const auto Timed = llvm::find_if(
            Model.Launches, [](const Launch &L) { return L.Timed; });
        Timed != Model.Launches.end())
      W.note(Timed->Location,
             "this launch is timed, and the time will not include that work");
    if (!Benchmark)
      return W.note(End, "either this code is unused and can be deleted, or a "
                         "use of its result is missing");
    W.note(End,
           formatv("store the result or delete the work; in a benchmark, "
                   "call 'warplint::keep({0})' from <warplint/keep.cuh>",
                   Dead.Holder && Dead.Holder->In == Space::Local ? W.Subject
                                                                  : "value"));
  }

  const int64_t MinOperations = option("MinOperations", 4);
};

} // namespace

WARPLINT_DEFINE_CHECK(UnstoredResultCheck)

} // namespace warplint
