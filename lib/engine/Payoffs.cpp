#include "engine/Payoffs.h"
#include "cost/Estimator.h"
#include "cost/Executions.h"
#include "target/Gain.h"
#include "llvm/ADT/SetVector.h"

namespace warplint {

namespace {

using Alternative = Warning::Alternative;

/// Advice that is harder to follow must gain this much more than a simpler one.
constexpr double Margin = 1.2;
/// Bounds on the work for one kernel: the launches that are tried, and the
/// accesses of all its estimates together.
constexpr size_t MaxLaunches = 3, MaxAccesses = 400'000;

double gainOf(const Time &Before, const Time &After) {
  return std::round(100 * Before.Total / After.Total) / 100;
}

struct Outcome {
  const Alternative *By = nullptr;
  Estimator *In = nullptr;
  Time Before, After;

  double gain() const { return By ? gainOf(Before, After) : 0; }
  bool pays() const { return gain() >= DefaultMinGain; }
};

/// The best advice, and better advice that changes a layout.
struct Outcomes {
  Outcome Advised, Other;
};

class Chooser {
public:
  Chooser(const KernelModel &Model, const Gpu &On, Locator &Places)
      : Model(Model), On(On), Places(Places) {}

  void run(llvm::MutableArrayRef<Choice> Choices) {
    size_t Estimates = 0;
    for (const Choice &C : Choices)
      Estimates += 2 * C.Alternatives.size();
    const bool TooLarge = Estimates * Model.Accesses.size() > MaxAccesses;
    std::vector<Outcomes> Alone(Choices.size());
    for (const auto &[C, Own] : llvm::zip(Choices, Alone))
      if (!Model.IsFunction && !TooLarge && !C.Alternatives.empty())
        for (Estimator *In : launchesFor(*C.First))
          if (const Outcomes There = best(C, *In, {});
              There.Advised.gain() > Own.Advised.gain())
            Own = There;

    for (const auto &[C, Own] : llvm::zip(Choices, Alone)) {
      C.Chosen = Own.Advised.By;
      C.Advised.Pays.Gain = Own.Advised.gain();
    }
    // Those that pay neither alone nor after all the others stay as they are.
    std::vector<Outcomes> Last = Alone;
    for (const auto &[C, Own] : llvm::zip(Choices, Last))
      if (C.Chosen && C.Counts && !Own.Advised.pays())
        Own = amongOthers(C, Own, Choices);
    for (const auto &[C, Own] : llvm::zip(Choices, Last)) {
      C.Chosen = Own.Advised.By;
      C.Needed = C.Counts && Own.Advised.pays();
    }
    for (const auto &[C, First, Own] : llvm::zip(Choices, Alone, Last))
      if (!C.Chosen)
        adviseUnpriced(C, TooLarge);
      else
        describe(C, Own, First.Advised.gain(), Choices);
  }

private:
  using Changes = llvm::SmallSetVector<const Remedy *, 8>;

  Estimator *estimatorFor(const Configuration &Config) {
    return &Estimators.try_emplace(Config.From, Model, Config, On)
                .first->second;
  }

  llvm::SmallVector<Estimator *, MaxLaunches> launchesFor(const Warning &W) {
    // It was found under the first launch of its shape, which may be a small
    // one.
    llvm::SmallVector<const Configuration *> Alike;
    for (const Configuration &Config : configurations(Model))
      if (!W.Config || (W.Config->Block == Config.Block &&
                        W.Config->UnitStrides == Config.UnitStrides &&
                        W.Config->From->Arguments == Config.From->Arguments))
        Alike.push_back(&Config);
    auto Blocks = [](const Configuration *Config) {
      double All = 1;
      for (const std::optional<int64_t> &Size : Config->From->Grid)
        All *= static_cast<double>(Size.value_or(INT32_MAX));
      return All;
    };
    llvm::sort(Alike, [&](auto *A, auto *B) {
      return std::pair(-Blocks(A), A) < std::pair(-Blocks(B), B);
    });
    llvm::SmallVector<Estimator *, MaxLaunches> Result;
    for (const Configuration *Config :
         llvm::ArrayRef(Alike).take_front(MaxLaunches))
      Result.push_back(estimatorFor(*Config));
    return Result;
  }

  static Outcomes best(const Choice &C, Estimator &In, const Changes &Made) {
    const Time Before = In.time(Made.getArrayRef());
    std::array<Outcome, 2> ByLayout;
    for (const Alternative *Own : C.Alternatives) {
      Changes All = Made;
      All.insert(&*Own->Change);
      const Outcome Tried{Own, &In, Before, In.time(All.getArrayRef())};
      Outcome &Best = ByLayout[Own->ChangesLayout];
      if (!Best.By || Tried.gain() > Best.gain() * (Best.pays() ? Margin : 1))
        Best = Tried;
    }
    const auto &[Keeping, Changing] = ByLayout;
    if (!Keeping.pays() && Changing.gain() > Keeping.gain())
      return {Changing, {}};
    return {Keeping,
            Changing.gain() > Keeping.gain() * Margin ? Changing : Outcome()};
  }

  static Outcomes amongOthers(const Choice &C, const Outcomes &Alone,
                              llvm::ArrayRef<Choice> All) {
    Changes Made;
    for (const Choice &Other : All)
      if (Other.Chosen && Other.Counts &&
          !llvm::is_contained(C.Alternatives, Other.Chosen) &&
          Other.Advised.Pays.Gain >= 1)
        Made.insert(&*Other.Chosen->Change);
    if (Made.empty())
      return Alone;
    Estimator &In = *Alone.Advised.In;
    const Outcomes Then = best(C, In, Made);
    // The others must not be what makes the kernel slow.
    return Then.Advised.pays() && Then.Advised.After.Total * DefaultMinGain <
                                      Alone.Advised.After.Total
               ? Then
               : Alone;
  }

  void adviseUnpriced(Choice &C, bool TooLarge) const {
    C.Advised.Advice = Places.notes(C.First->Alternatives.front().Advice);
    C.Advised.Pays.Missing =
        Model.IsFunction ? "no kernel in this unit calls the function"
        : TooLarge       ? "the kernel has too many findings and accesses"
                         : "the model cannot follow this fix";
  }

  Suggestion suggestionFor(const Outcome &Found) const {
    Suggestion S{nameOf(Found.By->Change->Is).str(),
                 Places.notes(Found.By->Advice),
                 estimateOf(Found.Before, Found.After, On)};
    S.Pays.Assumptions = Found.In->assumptions();
    return S;
  }

  void describe(Choice &C, const Outcomes &Found, double Alone,
                llvm::ArrayRef<Choice> All) {
    const auto &[Advised, Other] = Found;
    C.Advised = suggestionFor(Advised);
    if (Other.By)
      C.OtherLayout = suggestionFor(Other);
    C.Before = Advised.Before;
    C.After = Advised.After;
    countRuns(C, *Advised.In);

    Estimate &E = C.Advised.Pays;
    if (Alone >= E.Gain)
      return;
    E.Alone = Alone;
    E.Remaining = C.Before.Total / Advised.In->time().Total;
    for (const Choice &Beside : All)
      // Two of a rule show that there are several.
      if (Beside.Needed && Beside.Chosen != C.Chosen &&
          llvm::count_if(E.Needs, [&](const Note &N) {
            return N.Message == Beside.Rule;
          }) < 2)
        E.Needs.push_back(
            {Places.locate(Beside.First->Location), Beside.Rule.str()});
  }

  void countRuns(Choice &C, Estimator &In) {
    constexpr double MaxCount = 1e18;
    const ExecutionCounter &Counter =
        Counters.try_emplace(&In, In.written()).first->second;
    for (Warning *W : C.Members)
      for (const Alternative &Own : W->Alternatives)
        if (Own.Change && W->Runs.PerWarp == 0) {
          const auto [PerWarp, Warps] = Counter.of(*Own.Change);
          W->Runs = {std::llround(std::min(PerWarp, MaxCount)),
                     std::llround(std::min(Warps, MaxCount))};
        }
  }

  const KernelModel &Model;
  const Gpu &On;
  Locator &Places;
  std::map<const Launch *, Estimator> Estimators;
  std::map<const Estimator *, ExecutionCounter> Counters;
};

} // namespace

void choose(llvm::MutableArrayRef<Choice> Choices, const KernelModel &Model,
            const Gpu &On, Locator &Places) {
  Chooser(Model, On, Places).run(Choices);
}

Estimate estimateOf(const Time &Before, const Time &After, const Gpu &On) {
  constexpr double Microsecond = 1000;
  Estimate E;
  E.Gain = gainOf(Before, After);
  E.Gpu = On.Name;
  E.GpuMeasured = On.Measured;
  E.Total = {"the kernel", Before.Total / Microsecond,
             After.Total / Microsecond};
  for (const auto &[Part, Old, New] : llvm::enumerate(Before.By, After.By))
    if (Part != Time::Host || Old > 0)
      E.Bounds.push_back({nameOf(static_cast<Time::Bound>(Part)).str(),
                          Old / Microsecond, New / Microsecond});
  return E;
}

} // namespace warplint
