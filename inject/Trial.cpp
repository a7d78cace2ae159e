#include "inject/Trial.h"
#include <algorithm>
#include <cmath>

namespace warplint::inject {
namespace {

using wire::Results;

/// Floats are close within the greater of this and a multiple of the original's
/// own variation. A larger variation suggests state outside the snapshot, and
/// would let a wrong edit pass.
constexpr double LeastTolerance = 1e-5, VariationFactor = 4,
                 MaxVariation = 1e-3;
constexpr int CheckedRuns = 3;
/// Other machine code stands for the program's if its time is this near.
constexpr double MaxControlRatio = 1.25, TimerNanoseconds = 2000;
/// For the timed runs of one edit; and a kernel too long to care about L2.
constexpr double TimingNanoseconds = 2e8, LongNanoseconds = 2e7;
constexpr double OriginalSeconds = 600, LeastHangSeconds = 5, HangFactor = 50;

/// A kernel that is ready to run.
struct Runnable {
  Handle Function = nullptr;
  wire::Shape Size;
  /// The program's variables with its module's own, and those it may write.
  Spans Globals = {}, Writable = {};
};

/// Another process on the GPU only ever adds to a time.
double typical(std::vector<double> Values) {
  std::sort(Values.begin(), Values.end());
  return Values[Values.size() / 4];
}

class Trial {
public:
  explicit Trial(const TrialSetting &Given)
      : Given(Given), Plan(Given.Plan), Bench(Plan.Helpers),
        Regions(Given.Memory),
        Original{functionOf(Given.Made.Function), Given.Made.Config.Size} {}

  void run() {
    readLaunch();
    findGlobals();
    findBuffers();
    Control = prepare(Plan.Control);
    Memory.emplace(Regions, Bench);
    try {
      compareAll();
    } catch (const Refusal &) {
      finish();
      throw;
    } catch (const Fault &Dead) {
      // Nothing may wait for a kernel that hangs, so this does not unwind.
      end(Dead.Why);
    }
    finish();
  }

private:
  void readLaunch() {
    const Launch &L = Given.Made;
    for (size_t I = 0; I < Given.Of.ParameterOffsets.size(); ++I)
      if (!Parameters.emplace_back(L.argument(Given.Of, I)))
        throw Refusal{"the launch lacks an argument"};
    // The others order it among the program's streams, or are hints.
    std::copy_if(L.Config.Attributes,
                 L.Config.Attributes + L.Config.AttributeCount,
                 std::back_inserter(Attributes), [](const cu::Attribute &A) {
                   return A.Is == cu::Cooperative || A.Is == cu::Cluster ||
                          A.Is == cu::ClusterPolicy;
                 });
    if (L.Cooperative)
      Attributes.push_back({cu::Cooperative, {1}});
  }

  void findGlobals() {
    Handle Module = nullptr;
    require(Api.FuncGetModule(&Module, Original.Function), "find its module");
    for (const wire::Global &G : Plan.Globals) {
      Span &Place = Globals.emplace_back();
      if (Api.ModuleGetGlobal(&Place.First, &Place.Bytes, Module,
                              G.Symbol.c_str()))
        throw Refusal{"the driver cannot find the variable '" + G.Name + "'"};
      if (G.Constant)
        continue;
      const Region Own{Place.First, Place.First + Place.Bytes,
                       whyUnsafe(Place.First)};
      if (Own.Unsafe)
        throw Refusal{"the variable '" + G.Name + "' is in " + Own.Unsafe};
      Buffers.push_back({Own.Begin, Own.End, wire::Element::Other, G.Name});
      addRegion(Own);
    }
  }

  /// The program may have asked for a variable's address too.
  void addRegion(Region New) {
    const auto First = std::partition_point(
        Regions.begin(), Regions.end(),
        [&](const Region &R) { return R.End <= New.Begin; });
    auto Last = First;
    for (; Last != Regions.end() && Last->Begin < New.End; ++Last)
      if (!Last->Unsafe)
        New = {std::min(New.Begin, Last->Begin), std::max(New.End, Last->End)};
    Regions.insert(Regions.erase(First, Last), New);
  }

  void findBuffers() {
    for (const wire::Pointer &P : Given.Of.Plan.Pointers) {
      const Address At = Given.Made.word(Given.Of, P.Parameter, P.Offset);
      const Region *In = regionAt(Regions, At);
      // It may be the end of a range.
      if (At && !In && !regionAt(Regions, At - 1))
        throw Refusal{"'" + P.Name +
                      "' points outside the memory that CUDA has allocated"};
      if (In && P.Written)
        Buffers.push_back({At, In->End, P.Holds, P.Name});
    }
    std::sort(
        Buffers.begin(), Buffers.end(),
        [](const Buffer &A, const Buffer &B) { return A.Begin < B.Begin; });
    for (size_t I = 1; I < Buffers.size(); ++I) {
      Buffer &Earlier = Buffers[I - 1], &Own = Buffers[I];
      Earlier.End = std::min(Earlier.End, Own.Begin);
      if (Earlier.Begin == Own.Begin && Earlier.Holds != Own.Holds)
        Own.Holds = wire::Element::Other;
    }

    std::vector<Address> Roots;
    for (size_t I = 0; I < Parameters.size(); ++I)
      for (size_t At = 0; At + 8 <= Given.Of.Is.ParameterBytes[I]; At += 8)
        Roots.push_back(Given.Made.word(Given.Of, I, At));
    for (size_t I = 0; I < Globals.size(); ++I) {
      if (!Plan.Globals[I].Constant) {
        Roots.push_back(Globals[I].First);
        continue;
      }
      const std::vector<char> Bytes =
          Bench.read(Globals[I].First, Globals[I].Bytes);
      for (size_t At = 0; At + 8 <= Bytes.size(); At += 8)
        std::memcpy(&Roots.emplace_back(), &Bytes[At], 8);
    }
    requireSafeReach(Given.Of.Plan.StoresIndirectly &&
                             deviceAttribute(cu::PageableAccess)
                         ? withHostMemory(Regions)
                         : Regions,
                     Roots, Bench);
  }

  Runnable prepare(const wire::Variant &V) {
    const Handle Module = Bench.load(V.Cubin);
    Runnable Made{nullptr, V.Size};
    require(Api.ModuleGetFunction(&Made.Function, Module, V.Symbol.c_str()),
            "find the kernel");
    // What the driver rejects here, the launch rejects too.
    for (const auto Which :
         {cu::MaxDynamicShared, cu::Carveout, cu::AnyClusterSize})
      if (const int Value = functionAttribute(Original.Function, Which);
          Value != functionAttribute(Made.Function, Which) &&
          (Which != cu::MaxDynamicShared ||
           Value + functionAttribute(Original.Function, cu::StaticShared) >
               48 << 10))
        Api.FuncSetAttribute(Made.Function, Which, Value);
    for (size_t I = 0; I < Globals.size(); ++I) {
      if (V.Globals[I].empty())
        continue;
      Span Pair = Globals[I];
      if (Api.ModuleGetGlobal(&Pair.Second, &Pair.Bytes, Module,
                              V.Globals[I].c_str()) ||
          Pair.Bytes != Globals[I].Bytes)
        throw Refusal{"the variable '" + Plan.Globals[I].Name +
                      "' is unmatched"};
      Made.Globals.push_back(Pair);
      if (!Plan.Globals[I].Constant)
        Made.Writable.push_back(Pair);
    }
    return Made;
  }

  double launch(const Runnable &R, bool Cold = false) {
    for (const Span &G : R.Globals)
      Bench.copy(G.Second, G.First, G.Bytes);
    if (Cold)
      Bench.evictL2();
    const double Time = Bench.run(R.Function,
                                  {R.Size, nullptr, Attributes.data(),
                                   static_cast<unsigned>(Attributes.size())},
                                  Parameters.data(), HangSeconds);
    for (const Span &G : R.Writable)
      Bench.copy(G.First, G.Second, G.Bytes);
    return Time;
  }

  Difference check(const Runnable &R, double Enough) {
    Memory->restore();
    launch(R);
    return Memory->difference(Buffers, Enough);
  }

  wire::Times race(const Runnable &First, const Runnable &Second, bool Cold) {
    std::vector<double> Before, After;
    double Spent = 0;
    Memory->restore();
    while (Before.empty() || (Before.size() < 15 && Spent < TimingNanoseconds))
      for (const Runnable *R : {&First, &Second}) {
        if (Variation.Error > MaxVariation)
          Memory->restore();
        else
          Memory->restoreResult();
        Spent += (R == &First ? Before : After).emplace_back(launch(*R, Cold));
      }
    return {typical(Before), typical(After)};
  }

  double tolerance() const {
    return std::max(LeastTolerance, VariationFactor * Variation.Error);
  }

  void checkControl() {
    const Difference Found = check(Control, MaxVariation);
    const std::string Advice =
        "; build the program again, and give warplint the build's flags";
    if (!Plan.ControlIsSame && Found.Error > tolerance())
      throw Refusal{"the source as it is gives other results than the "
                    "program's kernel" +
                    Advice};
    Variation.add(Found);
    if (Plan.ControlIsSame)
      return;
    const auto [Own, Ours] = race(Original, Control, /*Cold=*/false);
    if (std::max(Own, Ours) >
        std::min(Own, Ours) * MaxControlRatio + TimerNanoseconds)
      throw Refusal{"the source as it is takes another time than the "
                    "program's kernel" +
                    Advice};
  }

  void compareAll() {
    const double Time = launch(Original);
    HangSeconds = LeastHangSeconds + HangFactor * Time / 1e9;
    HasEvidence = Memory->keepResult();
    for (int Run = 1; Run < CheckedRuns; ++Run)
      Variation.add(check(Original, MaxVariation));
    if (Variation.Error <= MaxVariation)
      checkControl();
    for (const wire::Variant &V : Plan.Edits) {
      Current = &V;
      wire::Outcome Found;
      try {
        Found = tryEdit(V, Time);
      } catch (const Refusal &R) {
        Found.Why = R.Why;
      }
      Found.Edit = V.Number;
      Current = nullptr;
      Given.Report(Found);
    }
  }

  wire::Outcome tryEdit(const wire::Variant &V, double OriginalTime) {
    const Runnable Edited = prepare(V);
    const bool IsStable = Variation.Error <= MaxVariation;
    // Up to here the user may accept a difference, and is told its full size.
    const double Slight = std::max(tolerance(), MaxVariation);
    Difference Found;
    wire::Outcome Result;
    for (int Run = 0; Run < CheckedRuns && Found.ErrorIfCancelled <= Slight;
         ++Run) {
      Memory->restore();
      Bench.scrambleSharedMemory();
      try {
        launch(Edited);
      } catch (const Refusal &Rejected) {
        Result.Are = Results::Faults;
        Result.Why = Rejected.Why;
        return Result;
      }
      if (IsStable)
        Found.add(Memory->difference(Buffers, Slight));
    }
    if (!IsStable) {
      Result.Are = Results::Unstable;
      Result.Why = "between two runs of the original, " + Variation.describe();
    } else if (Found.Error > tolerance()) {
      Result.Are = Results::Different;
      Result.Why = Found.describe();
      // Its stray stores would stay in place between the timed runs.
      if (Found.ErrorIfCancelled > Slight)
        return Result;
      if (Found.ErrorIfCancelled < Found.Error)
        Result.Why += ", but no value by over " +
                      errorText(Found.ErrorIfCancelled) +
                      " of its neighbours' size, as where sums cancel";
    } else if (!HasEvidence) {
      Result.Are = Results::NoEvidence;
      Result.Why = "the original changed no memory";
    } else if (Found.Any) {
      Result.Are = Results::Close;
      Result.Why =
          Found.describe() + "; the tolerance is " + errorText(tolerance());
    } else {
      Result.Are = Results::Identical;
    }
    Result.Warm = race(Control, Edited, /*Cold=*/false);
    if (OriginalTime < LongNanoseconds)
      Result.Cold = race(Control, Edited, /*Cold=*/true);
    return Result;
  }

  void end(const std::string &Why) {
    wire::Outcome Last;
    Last.Edit = (Current ? *Current : Plan.Edits.front()).Number;
    Last.Are = Current ? Results::Faults : Results::NotTried;
    Last.Why = Current ? Why : "the unedited kernel failed: " + Why;
    Last.Ends = true;
    Given.Report(Last);
  }

  /// Better no result of the program than a wrong one.
  void finish() {
    std::string Why = "the memory could not be restored";
    try {
      Memory->restore();
      if (Memory->isRestored())
        return;
    } catch (const Refusal &R) {
      Why += ": " + R.Why;
    } catch (const Fault &Dead) {
      Why += ": " + Dead.Why;
    }
    end(Why);
  }

  const TrialSetting &Given;
  const wire::TrialPlan &Plan;
  Workbench Bench;
  std::vector<Region> Regions;
  Runnable Original, Control;
  std::vector<void *> Parameters;
  std::vector<cu::Attribute> Attributes;
  /// By the plan's.
  Spans Globals;
  std::vector<Buffer> Buffers;
  std::optional<Snapshot> Memory;

  Difference Variation;
  bool HasEvidence = false;
  double HangSeconds = OriginalSeconds;
  const wire::Variant *Current = nullptr;
};

} // namespace

void runTrial(const TrialSetting &Given) { Trial(Given).run(); }

} // namespace warplint::inject
