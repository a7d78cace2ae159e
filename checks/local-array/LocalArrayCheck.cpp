#include "checks/local-array/ComputedTable.h"
#include "checks/local-array/SharedColumn.h"
#include "checks/local-array/Static.h"
#include "checks/local-array/Unroll.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "model/Source.h"
#include "nvcc/LocalArrays.h"
#include "llvm/ADT/EquivalenceClasses.h"

namespace warplint {
namespace {

using Cause = LocalArray::Cause;
using Kind = Remedy::Kind;

/// The largest array for which the sweeps time shared memory and selects.
constexpr int64_t SmallBytes = 256;
constexpr int64_t SmallBlockThreads = 128;

bool lanesShareIndices(const Object &Array, const KernelModel &Model) {
  return llvm::all_of(Model.Accesses, [&](const Access &A) {
    return A.Target != &Array || Model.variation(A.Address) <= Variation::Warp;
  });
}

class LocalArrayCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  bool needsNoCaller() const override { return true; }

  void checkKernel(const KernelModel &Model) override {
    std::vector<LocalArray> Arrays = localArraysOf(Model);
    llvm::erase_if(
        Arrays, [](const LocalArray &A) { return A.Storage->LibraryLayout; });
    Linked = linkLoops(Arrays);
    Largest = Threads = 0;
    for (const LocalArray &A : Arrays)
      if (A.Why != Cause::NeverRead)
        Largest = std::max(Largest, A.Storage->Whole.Bytes);
    // An assumed block may as well be a small one.
    for (const Configuration &Config : configurations(Model))
      Threads = std::max(Threads, Config.BlockAssumed ? SmallBlockThreads
                                                      : Config.threads());
    for (const LocalArray &A : Arrays) {
      const Object &O = *A.Storage;
      if (O.Whole.Bytes < MinBytes ||
          ((A.Why == Cause::NeverRead || A.Why == Cause::PointedAt) &&
           O.Whole.Bytes <= MaxBytes) ||
          isReadInHiddenCode(A, Model))
        continue;
      Warning W;
      W.Subject = O.Variable->getNameAsString();
      W.Function = O.Scope->Function;
      W.Instance = O.Scope->Body ? O.Scope->Body->Function : nullptr;
      W.Location = W.Identity = declaredAt(*O.Variable);
      for (const Point &P : A.Sites)
        W.Sites.push_back(innermostLocation(P));
      if (W.Sites.empty())
        W.Sites = {W.Location};
      W.Size["bytes"] = O.Whole.Bytes;
      if (A.Why == Cause::NeverRead)
        describeUnread(W, A);
      else
        describe(W, A, Model);
      report(std::move(W));
    }
  }

  /// The stack is reserved for every thread that the GPU can hold.
  static std::string reserved(int64_t FrameBytes) {
    const Gpu &On = referenceGpu();
    const int64_t Threads = On.Multiprocessors * On.ThreadsPerMultiprocessor;
    return formatv(
        "the driver reserve at least {0:N} MiB of an {1}'s memory, "
        "however few threads are launched",
        llvm::divideCeil((FrameBytes - DefaultStackBytes) * Threads, 1 << 20),
        On.Name);
  }

  static void describeUnread(Warning &W, const LocalArray &A) {
    const int64_t Bytes = A.Storage->Whole.Bytes;
    W.Message = formatv("'{0}' takes {1} a thread and is never read", W.Subject,
                        counted(Bytes, "byte"));
    W.note(W.Location,
           "an optimised build drops it; with -G it is in local memory" +
               (Bytes > DefaultStackBytes ? ", and makes " + reserved(Bytes)
                                          : ""));
    W.note(W.Location, "delete it");
    W.Basis.Does = Harm::Memory;
  }

  void describe(Warning &W, const LocalArray &A,
                const KernelModel &Model) const {
    const int64_t Bytes = A.Storage->Whole.Bytes;
    const std::string Why = explain(W, A);
    W.Message = formatv("'{0}' {3} {1} a thread in local memory, because {2}",
                        W.Subject, counted(Bytes, "byte"), Why,
                        A.InDoubt || A.Why == Cause::PointedAt ? "may put"
                        : A.Why == Cause::Spill                ? "puts up to"
                                                               : "puts");
    if (A.InDoubt)
      W.Basis.Doubt =
          "ptxas may keep it in registers, with a select for each element";
    if (A.FrameBytes > DefaultStackBytes)
      W.note(W.Location,
             formatv("a stack frame of {0} or more makes {1}",
                     counted(A.FrameBytes, "byte"), reserved(A.FrameBytes)));
    if ((A.FrameBytes > DefaultStackBytes && Bytes == Largest) ||
        Bytes > MaxBytes)
      W.Basis.Does = Harm::Memory;
    if (isConstantTable(*A.Storage, Model)) {
      offer(W, A, Kind::Static, W.Location,
            "it only holds constants: make it 'static const', so that all "
            "threads share one copy");
      if (!A.InDoubt)
        W.Repair = makeStatic(*A.Storage->Variable, uses());
    } else if (const Loop *Fill = fillingLoop(*A.Storage, Model)) {
      offer(W, A, Kind::Static, W.Location,
            "every thread fills it alike: let a constexpr function fill one "
            "'static constexpr' copy");
      if (!A.InDoubt)
        W.Repair = makeConstexpr(*A.Storage->Variable, *Fill, uses());
    } else if (unrolls(A)) {
      adviseUnrolling(W, A);
    } else {
      advise(W, A, Model);
    }
  }

  static bool unrolls(const LocalArray &A) {
    return !A.Rolled.empty() && A.Storage->Whole.Bytes <= SmallBytes;
  }

  /// Loops that index one array must unroll together.
  static llvm::EquivalenceClasses<clang::SourceLocation>
  linkLoops(llvm::ArrayRef<LocalArray> Arrays) {
    llvm::EquivalenceClasses<clang::SourceLocation> Loops;
    for (const LocalArray &A : llvm::make_filter_range(Arrays, unrolls))
      for (const Loop *L : A.Rolled)
        Loops.unionSets(innermostLocation(A.Rolled.front()->At),
                        innermostLocation(L->At));
    return Loops;
  }

  /// There is no estimate for an array that may not be in local memory.
  static Warning::Alternative &offer(Warning &W, const LocalArray &A, Kind Is,
                                     clang::SourceLocation At,
                                     std::string Text) {
    Remedy Change{Is};
    Change.Arrays = {A.Storage};
    return W.advise(At, std::move(Text),
                    A.InDoubt || A.Storage->Lost ? std::nullopt
                                                 : std::optional(Change));
  }

  void adviseUnrolling(Warning &W, const LocalArray &A) const {
    const clang::SourceLocation First = innermostLocation(A.Rolled.front()->At);
    Warning::Alternative &Offered =
        offer(W, A, Kind::Unroll, First, adviseOn(*A.Rolled.front()));
    std::set<clang::SourceLocation> Noted{First};
    for (const Loop *L : A.Rolled)
      if (const clang::SourceLocation At = innermostLocation(L->At);
          Noted.insert(At).second)
        Offered.Advice.push_back(
            {At, "this loop indexes it too: " + adviseOn(*L)});
    W.Edit = {Linked.getLeaderValue(First), Kind::Unroll};
    if (!A.InDoubt)
      W.Repair = unrollLoops(A.Rolled, written());
  }

  /// Notes the cause, and returns it as a clause.
  static std::string explain(Warning &W, const LocalArray &A) {
    const clang::SourceLocation Site = W.Sites.front();
    switch (A.Why) {
    case Cause::RolledLoop:
      W.note(Site,
             A.Rolled.front()->RolledBy == Loop::Rolled::RunTimeBound
                 ? "this index follows a loop with a run-time trip count"
             : A.Rolled.front()->RolledBy == Loop::Rolled::Pragma
                 ? "this index follows a loop that its pragma keeps rolled"
                 : "this index follows a loop too large for nvcc to "
                   "unroll by itself");
      return "a loop that will not unroll indexes it";
    case Cause::Compared:
      W.note(Site,
             "nvcc replaces the loop around this store by one run-time index");
      return "a run-time value selects its element";
    case Cause::Escape:
      W.note(Site, A.Escaped->Callee
                       ? "its address is passed to '" +
                             A.Escaped->Callee->getNameAsString() +
                             "', which is not inlined"
                       : "its address is stored here");
      return "its address escapes";
    case Cause::Unexplained:
      W.note(Site, "this index may not be a constant to nvcc, as when a loop "
                   "around it does not unroll");
      return "ptxas reports a stack frame that holds it";
    case Cause::PointedAt:
      W.note(Site, "only a build that proves the pointer unused can drop it");
      return "its address is taken";
    case Cause::Spill:
      W.note(Site, "its elements are all held until they are used here, and a "
                   "thread has at most " +
                       counted(A.RegisterBytes, "byte") + " of registers");
      return "it is more than registers can hold";
    default:
      W.note(Site, "this index is not known until run time");
      return "a run-time value indexes it";
    }
  }

  void advise(Warning &W, const LocalArray &A, const KernelModel &Model) const {
    const int64_t Bytes = A.Storage->Whole.Bytes;
    auto Unpriced = [&](const std::string &Text) {
      W.advise(W.Location, Text, std::nullopt);
    };
    if (A.Why == Cause::Spill)
      return Unpriced(
          std::string("work on it in pieces that fit in registers") +
          (A.RegisterBytes < MaxThreadRegisters * RegisterBytes
               ? ", or raise the limit that __launch_bounds__, __maxnreg__ "
                 "or -maxrregcount sets"
               : ""));
    if (A.Why == Cause::Unexplained && Bytes <= MaxBytes) {
      offer(W, A, Kind::Unroll, W.Location,
            "give the loops that index it constant trip counts and '#pragma "
            "unroll'");
      return;
    }
    if (Bytes > SmallBytes)
      W.Edit = {W.Function->getLocation(), Kind::Shared};
    if (Bytes > MaxBytes)
      return Unpriced(
          "shrink it, or move it to an interleaved global buffer, which "
          "saves memory and not time; plain slices of a buffer are slower");
    if (Bytes <= SmallBytes && A.Why == Cause::Escape) {
      offer(W, A, Kind::Inline, W.Location,
            A.Escaped->Callee ? "let nvcc inline the function"
                              : "keep its address within the thread");
      return;
    }
    if (Bytes <= SmallBytes)
      offer(W, A, Kind::Selects, W.Location,
            "use constant indices, as in a loop under '#pragma unroll' that "
            "compares its counter with the index");
    // In three real kernels, shared memory then took 1.0 to 1.8 times as long.
    if (Bytes > SmallBytes && lanesShareIndices(*A.Storage, Model)) {
      if (W.Basis.Does == Harm::Memory)
        return Unpriced("shrink it to the length that is used");
      W.Basis.Doubt = "lanes share its indices, so the cache may serve it as "
                      "well as shared memory would";
    }
    // One block alone on a multiprocessor would hide no latency.
    if (2 * Bytes * Threads <= gpu().SharedBytes)
      offer(W, A, Kind::Shared, W.Location,
            std::string("give each thread a column of a __shared__ array") +
                (Bytes * Threads > MaxStaticSharedBytes
                     ? ", in blocks small enough for that to fit"
                     : ""))
          .Edit = [this, Array = A.Storage, &Model] {
        return makeSharedColumn(*Array, Model, uses());
      };
    else if (Bytes > SmallBytes) {
      Unpriced(
          "shrink it, as a copy for each thread is too much for shared memory");
      if (W.Basis.Does == Harm::Time)
        W.Basis.Doubt = "it fits nowhere else";
    }
  }

  static std::string adviseOn(const Loop &L) {
    return L.RolledBy == Loop::Rolled::RunTimeBound
               ? "give this loop a constant trip count and '#pragma unroll', "
                 "and test the run-time bound inside it"
               : "unroll this loop fully, with a plain '#pragma unroll'";
  }

  llvm::EquivalenceClasses<clang::SourceLocation> Linked;
  /// Of the kernel: its largest array in bytes, and its largest block.
  int64_t Largest = 0, Threads = 0;
  const int64_t MinBytes = option("MinBytes", 8);
  const int64_t MaxBytes = option("MaxBytes", 1024);
};

} // namespace

WARPLINT_DEFINE_CHECK(LocalArrayCheck)

} // namespace warplint
