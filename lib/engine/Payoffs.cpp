#include "engine/Payoffs.h"
#include "cost/Executions.h"
#include "cost/LaunchTimes.h"
#include "engine/Outcome.h"
#include "llvm/ADT/MapVector.h"

namespace warplint {

namespace {

using Alternative = Warning::Alternative;

/// Bounds on the work for one kernel: the launches that are tried, and the
/// accesses of all its estimates together.
constexpr size_t MaxLaunches = 3, MaxAccesses = 400'000;
/// What one of several like edits must add to the gain of the rest.
constexpr double LeastPartGain = 1.1;

class Planner {
public:
  Planner(llvm::MutableArrayRef<Choice> Choices, const KernelModel &Model,
          const Gpu &On, Locator &Places)
      : Choices(Choices), Model(Model), On(On), Places(Places),
        Picks(Choices.size()), Times(Model, On) {}

  void run() {
    size_t Estimates = 0;
    for (const Choice &C : Choices)
      Estimates += 2 * C.Alternatives.size();
    const bool TooLarge = Estimates * Model.Accesses.size() > MaxAccesses;
    if (!Model.IsFunction && !TooLarge) {
      tryAlone();
      settleRegrouping();
      tryAmongOthers();
      joinAlike();
    }
    for (const auto &[C, Own] : llvm::zip(Choices, Picks))
      if (C.Chosen)
        describe(C, Own);
      else
        adviseUnpriced(C, TooLarge);
    timePlan();
  }

private:
  /// A new layout of a caller's buffer is no part of a plan.
  static bool counts(const Choice &C, const Outcome &Own) {
    return C.Counts && C.MootAfter.empty() && Own.By && !Own.By->OthersDepend;
  }

  /// A warp for each row may suit the launch of \p In, and ruin another that is
  /// recorded.
  llvm::SmallVector<const Alternative *, 2> suitingAllLaunches(const Choice &C,
                                                               Estimator &In) {
    auto Suiting = C.Alternatives;
    if (In.Config.From->isRecorded() && configurations(Model).size() > 1)
      llvm::erase_if(Suiting, [&](const Alternative *Own) {
        return Times.remaining(In, &*Own->Change) > 1;
      });
    return Suiting.empty() ? C.Alternatives : Suiting;
  }

  void tryAlone() {
    // A launch that did not run speaks only if those that did have no gain.
    auto Rank = [](const Outcome &O) {
      return std::pair(O.pays() && O.In->Config.From->isRecorded(), O.gain());
    };
    for (const auto &[C, Own] : llvm::zip(Choices, Picks))
      if (!C.Alternatives.empty())
        for (Estimator *In : launchesFor(*C.First))
          if (Outcomes There = bestOf(suitingAllLaunches(C, *In), *In, {});
              Rank(There.Advised) > Rank(Own.Advised))
            Own = std::move(There);
  }

  /// What each would pick if the threads were regrouped \p By that, or not at
  /// all.
  std::vector<Outcomes> picksAfter(const Alternative *By) const {
    std::vector<Outcomes> Result = Picks;
    for (const auto &[C, Own] : llvm::zip(Choices, Result)) {
      Estimator *In = Own.Advised.In;
      if (!In || !C.Counts || Own.Advised.By == By)
        continue;
      if (llvm::is_contained(C.Alternatives, By)) {
        Own = bestOf(By, *In, {});
        continue;
      }
      // The same edit, of another launch.
      if (By && Own.Advised.change()->regroups() &&
          Own.Advised.change()->Is == By->Change->Is && !By->KernelWide)
        continue;
      Changes Given;
      if (By)
        Given.insert(&*By->Change);
      const Outcomes Then =
          bestOf(C.Alternatives, *In, Given, /*MayRegroup=*/false);
      if (Then.Advised.By != Own.Advised.By || !Then.Advised.pays() ||
          !Own.Advised.pays())
        Own = Then;
    }
    return Result;
  }

  /// The least is best: it keeps the layouts, and then is fastest for its
  /// edits.
  std::pair<bool, double> rank(llvm::ArrayRef<Outcomes> Plan,
                               Estimator &In) const {
    Changes All;
    std::set<Remedy::Kind> Kinds;
    bool ChangesLayout = false;
    for (const auto &[C, Own] : llvm::zip(Choices, Plan))
      if (counts(C, Own.Advised) && Own.Advised.gain() > 1) {
        All.insert(Own.Advised.change());
        if (Own.Advised.pays()) {
          Kinds.insert(Own.Advised.change()->Is);
          ChangesLayout |= Own.Advised.By->ChangesLayout;
        }
      }
    double Cost = In.time(All.getArrayRef()).Total;
    for (const Remedy::Kind Is : Kinds)
      Cost *= marginFor(Is);
    return {ChangesLayout, Cost};
  }

  void settleRegrouping() {
    llvm::SmallMapVector<const Alternative *, llvm::StringRef, 2> Ways;
    Estimator *In = nullptr;
    for (const auto &[C, Own] : llvm::zip(Choices, Picks))
      if (counts(C, Own.Advised) && Own.Advised.pays() &&
          Own.Advised.change()->regroups()) {
        Ways.insert({Own.Advised.By, C.Rule});
        In = In ? In : Own.Advised.In;
      }
    if (!In || Choices.size() == 1)
      return;
    Ways.insert({nullptr, ""});
    std::vector<Outcomes> Best;
    std::pair<bool, double> Least;
    llvm::StringRef Rule;
    for (const auto &[By, Of] : Ways) {
      std::vector<Outcomes> Plan = picksAfter(By);
      // Without any, each must have something else to do.
      if (!By && llvm::any_of(llvm::zip(Picks, Plan), [](const auto &Both) {
            return std::get<0>(Both).Advised.pays() &&
                   !std::get<1>(Both).Advised.By;
          }))
        continue;
      if (const auto Own = rank(Plan, *In); Best.empty() || Own < Least)
        std::tie(Best, Least, Rule, Regrouping) =
            std::tuple(std::move(Plan), Own, Of, By);
    }
    for (const auto &[C, Own, Then] : llvm::zip(Choices, Picks, Best))
      if (!Rule.empty() &&
          (!Then.Advised.By ||
           (Own.Advised.pays() && Then.Advised.gain() < DefaultMinGain)))
        C.MootAfter = Rule;
      else if (Then.Advised.By)
        Own = std::move(Then);
  }

  /// Those that pay neither alone nor after all the others stay as they are.
  void tryAmongOthers() {
    const std::vector<Outcomes> Alone = Picks;
    for (const auto &[C, Own] : llvm::zip(Choices, Picks)) {
      const bool IsSettled = Regrouping && Own.Advised.By == Regrouping;
      if (counts(C, Own.Advised) && !Own.Advised.pays() && !IsSettled)
        if (const Changes Given = othersOf(C, Alone); !Given.empty())
          // The others must not be what makes the kernel slow.
          if (Outcomes Then = bestOf(C.Alternatives, *Own.Advised.In, Given);
              Then.Advised.pays() && Then.Advised.After.Total * DefaultMinGain <
                                         Own.Advised.After.Total)
            Own = std::move(Then);
      C.Chosen = Own.Advised.By;
      C.Needed = counts(C, Own.Advised) && Own.Advised.pays();
    }
  }

  Changes othersOf(const Choice &C, llvm::ArrayRef<Outcomes> Plan) const {
    Changes Given;
    for (const auto &[Other, Own] : llvm::zip(Choices, Plan))
      if (const Outcome &Pick = Own.Advised;
          counts(Other, Pick) && Pick.gain() >= 1 &&
          !llvm::is_contained(C.Alternatives, Pick.By) &&
          (!Pick.change()->regroups() || Pick.By == Regrouping))
        Given.insert(Pick.change());
    return Given;
  }

  /// Two buffers that are interleaved alike are one edit, with one gain.
  void joinAlike() {
    std::map<Remedy::Kind, llvm::SmallVector<size_t>> Alike;
    for (const auto &[I, C, Own] : llvm::enumerate(Choices, Picks))
      if (counts(C, Own.Advised) && C.Chosen->JoinsAlike)
        Alike[C.Chosen->Change->Is].push_back(I);
    for (auto &Same : llvm::make_second_range(Alike)) {
      if (Same.size() == 1)
        continue;
      Outcome All = Picks[Same.front()].Advised;
      All.Given.clear();
      if (Regrouping)
        All.Given.insert(&*Regrouping->Change);
      auto TimeWithout = [&](size_t Left, Estimator &In) {
        All.Made = All.Given;
        for (const size_t I : Same)
          if (I != Left)
            All.Made.insert(Picks[I].Advised.change());
        return In.time(All.Made.getArrayRef());
      };
      // One that adds nothing, at either assumed size, is not worth its edit.
      Estimator Small = smallProblem(*All.In);
      auto Adds = [&](size_t I, Estimator &In) {
        return gainOf(TimeWithout(I, In), TimeWithout(SIZE_MAX, In)) >=
               LeastPartGain;
      };
      llvm::SmallVector<size_t> Useful;
      llvm::copy_if(Same, std::back_inserter(Useful), [&](size_t I) {
        return Choices[I].Needed || Adds(I, *All.In) ||
               (All.In->assumesSizes() && Adds(I, Small));
      });
      Same = Useful;
      All.Before = All.In->time(All.Given.getArrayRef());
      All.After = TimeWithout(SIZE_MAX, *All.In);
      if (Same.size() < 2 || !All.pays())
        continue;
      for (const size_t I : Same) {
        All.By = Choices[I].Chosen;
        Picks[I].Advised = All;
        Choices[I].Joined = Choices[I].Needed = true;
      }
    }
  }

  void timePlan() {
    Changes All;
    std::set<std::pair<Remedy::Kind, const Remedy *>> Edits;
    const Outcome *Most = nullptr;
    double MostGain = 0;
    for (const auto &[C, Own] : llvm::zip(Choices, Picks))
      if (const Outcome &Pick = Own.Advised; C.Needed) {
        All.insert(Pick.change());
        Edits.emplace(Pick.change()->Is, C.Joined ? nullptr : Pick.change());
        if (!Most || C.Advised.Pays.Gain > MostGain)
          std::tie(Most, MostGain) = std::pair(&Pick, C.Advised.Pays.Gain);
      }
    if (!Most)
      return;
    const double Gain =
        Edits.size() == 1 ? MostGain : gainFrom({}, All, *Most->In);
    for (Choice &C : Choices)
      if (C.Needed) {
        C.Advised.Pays.OfPlan = Gain;
        C.Advised.Pays.PlanEdits = Edits.size();
      }
  }

  Estimator smallProblem(const Estimator &Large) const {
    Configuration Config = Large.Config;
    Config.Small = true;
    return {Model, Config, On};
  }

  /// As the user is told it.
  double gainFrom(const Changes &Given, const Changes &Made, Estimator &In) {
    return std::round(100 * Times.remaining(In, Given.getArrayRef()) /
                      Times.remaining(In, Made.getArrayRef())) /
           100;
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
      return std::tuple(-A->From->Share, -Blocks(A), A) <
             std::tuple(-B->From->Share, -Blocks(B), B);
    });
    llvm::SmallVector<Estimator *, MaxLaunches> Result;
    for (const Configuration *Config :
         llvm::ArrayRef(Alike).take_front(MaxLaunches))
      Result.push_back(&Times.estimatorFor(*Config));
    return Result;
  }

  void adviseUnpriced(Choice &C, bool TooLarge) const {
    C.Advised.Advice = Places.notes(C.First->Alternatives.front().Advice);
    C.Advised.Pays.Missing =
        Model.IsFunction ? "no kernel in this unit calls the function"
        : TooLarge       ? "the kernel has too many findings and accesses"
                         : "the model cannot follow this fix";
  }

  Suggestion suggestionFor(const Outcome &Found) {
    Suggestion S{nameOf(Found.By->Change->Is).str(),
                 Places.notes(Found.By->Advice),
                 estimateOf(Found.Before, Found.After, On)};
    if (const Launch &From = *Found.In->Config.From; From.isRecorded()) {
      S.Pays.Gain = gainFrom(Found.Given, Found.Made, *Found.In);
      S.Pays.Saves = Times.remaining(*Found.In, Found.Given.getArrayRef()) *
                     std::max(1 - 1 / S.Pays.Gain, 0.0);
      S.Pays.Recorded = From.Nanoseconds / 1000;
    }
    S.Pays.Assumptions = Found.In->assumptions();
    if (Found.By->ChangesLayout)
      S.Pays.Assumptions.emplace_back(
          "no cost to the buffer's other readers, which were not looked at");
    if (Found.In->assumesSizes()) {
      Estimator Small = smallProblem(*Found.In);
      // Nothing is a warning by its small problem alone.
      S.Pays.IfSmall =
          S.Pays.Gain < DefaultMinGain
              ? std::max(S.Pays.Gain, 1.0)
              : std::max(gainOf(Small.time(Found.Given.getArrayRef()),
                                Small.time(Found.Made.getArrayRef())),
                         1.0);
    }
    return S;
  }

  void describe(Choice &C, const Outcomes &Found) {
    const auto &[Advised, Other] = Found;
    C.Advised = suggestionFor(Advised);
    if (Other.By)
      C.OtherLayout = suggestionFor(Other);
    countRuns(C, *Advised.In);
    if (Model.Kernel->isTemplateInstantiation())
      llvm::copy_if(C.Alternatives, std::back_inserter(C.Harmless),
                    [&, In = Advised.In](const Alternative *Own) {
                      return Own->Edit &&
                             gainOf(In->time(), In->time(&*Own->Change)) >= 1;
                    });

    Estimate &E = C.Advised.Pays;
    if (Advised.Given.empty())
      return;
    Changes Own = Advised.Made;
    Own.set_subtract(Advised.Given);
    E.Remaining = Times.remaining(*Advised.In, Advised.Given.getArrayRef());
    const double Alone = gainFrom({}, Own, *Advised.In);
    if (Alone >= std::min(E.Gain, leastGain(Advised.In->assumesSizes())))
      return;
    E.Alone = Alone;
    for (const Choice &Beside : Choices)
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

  const llvm::MutableArrayRef<Choice> Choices;
  const KernelModel &Model;
  const Gpu &On;
  Locator &Places;
  /// For each choice.
  std::vector<Outcomes> Picks;
  /// The one way in which the plan regroups the threads, if it does.
  const Alternative *Regrouping = nullptr;
  LaunchTimes Times;
  std::map<const Estimator *, ExecutionCounter> Counters;
};

} // namespace

void choose(llvm::MutableArrayRef<Choice> Choices, const KernelModel &Model,
            const Gpu &On, Locator &Places) {
  Planner(Choices, Model, On, Places).run();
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
