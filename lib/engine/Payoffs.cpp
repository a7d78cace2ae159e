#include "engine/Payoffs.h"
#include "cost/Estimator.h"
#include "engine/Wording.h"
#include "target/Gain.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

namespace warplint {

namespace {

using Way = Warning::Way;

/// A way that is harder to follow must gain this much more than a simpler one.
constexpr double Margin = 1.2;
/// Bounds on the work for one kernel: the launches that are tried, and the
/// accesses of all its estimates together.
constexpr size_t MaxLaunches = 3, MaxAccesses = 400'000;

struct Outcome {
  const Way *By = nullptr;
  Estimator *In = nullptr;
  Time Before, After;

  double gain() const {
    return By ? std::round(100 * Before.Total / After.Total) / 100 : 0;
  }
  bool pays() const { return gain() >= DefaultMinGain; }
};

/// The best way, and a better one that changes a layout.
struct Outcomes {
  Outcome Advised, Other;
};

class Chooser {
public:
  Chooser(const KernelModel &Model, const Gpu &On) : Model(Model), On(On) {}

  void run(llvm::MutableArrayRef<Choice> Choices) {
    size_t Estimates = 0;
    for (const Choice &C : Choices)
      Estimates += 2 * C.Ways.size();
    const bool TooLarge = Estimates * Model.Accesses.size() > MaxAccesses;
    std::vector<Outcomes> Alone(Choices.size());
    for (const auto &[C, Own] : llvm::zip(Choices, Alone))
      if (!Model.IsFunction && !TooLarge && !C.Ways.empty())
        for (Estimator *In : launchesFor(*C.First))
          if (const Outcomes There = best(C, *In, {});
              There.Advised.gain() > Own.Advised.gain())
            Own = There;

    for (const auto &[C, Own] : llvm::zip(Choices, Alone)) {
      C.Chosen = Own.Advised.By;
      C.Pays.Gain = Own.Advised.gain();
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
        excuse(C, TooLarge);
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
    if (Configs.empty())
      Configs = configurations(Model);
    // It was found under the first launch of its shape, which may be a small
    // one.
    llvm::SmallVector<const Configuration *> Alike;
    for (const Configuration &Config : Configs)
      if (!W.Config || W.Config->From == Config.From ||
          (W.Config->Block == Config.Block &&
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
    for (const Way *Own : C.Ways) {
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
          !llvm::is_contained(C.Ways, Other.Chosen) && Other.Pays.Gain >= 1)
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

  void excuse(Choice &C, bool TooLarge) const {
    C.Pays.Notes = C.First->Ways.front().Advice;
    if (!C.First->Stands && C.First->Doubt.empty())
      C.Pays.Notes.push_back(
          {C.First->Location,
           formatv("no gain is estimated, as {0}; the rule's thresholds decide",
                   Model.IsFunction
                       ? "no kernel in this unit calls the function"
                   : TooLarge ? "the kernel has too many findings and accesses"
                              : "the model cannot follow this fix")});
  }

  void describe(Choice &C, const Outcomes &Found, double Alone,
                llvm::ArrayRef<Choice> All) {
    const auto &[Advised, Other] = Found;
    Warning::Payoff &P = C.Pays;
    P = {Advised.gain(),
         {},
         Advised.By->Change->Is,
         Advised.Before,
         Advised.After,
         &On,
         Advised.In->assumptions(),
         Advised.By->Advice,
         1,
         {}};
    const ExecutionCounter &Counter =
        Counters.try_emplace(Advised.In, Advised.In->written()).first->second;
    for (Warning *W : C.Members)
      for (const Way &Own : W->Ways)
        if (Own.Change && W->Runs.PerWarp == 0)
          W->Runs = Counter.of(*Own.Change);
    if (Other.By)
      P.Notes.push_back({Other.By->Advice.front().Location,
                         formatv("if its layout is yours to change, {0}; that "
                                 "should be {1}",
                                 Other.By->Advice.front().Message,
                                 gainPhrase(Other.gain()))});
    if (Alone < P.Gain) {
      P.Alone = Alone;
      P.Remaining = P.Before.Total / Advised.In->time().Total;
      noteMasking(C, All);
    }

    const Time::Bound Now = P.Before.bound(), Then = P.After.bound();
    std::string Text = formatv(
        "{0}{1}: the kernel is bound by {2}{3}", On.Name,
        On.Measured ? "" : ", by published rates that were not measured",
        nameOf(Now),
        Now == Then ? ", also with the fix"
                    : ", and with the fix by " + nameOf(Then).str());
    if (!P.Assumptions.empty())
      Text += "; the estimate assumes " + llvm::join(P.Assumptions, ", and ");
    P.Notes.push_back({C.First->Location, "on the " + Text});
  }

  static void noteMasking(Choice &C, llvm::ArrayRef<Choice> All) {
    llvm::SmallVector<const Choice *> Others;
    for (const Choice &Other : All)
      if (Other.Needed && Other.Chosen != C.Chosen) {
        Others.push_back(&Other);
        if (!llvm::is_contained(C.Pays.Needs, Other.Rule))
          C.Pays.Needs.push_back(Other.Rule.str());
      }
    C.Pays.Notes.push_back(
        {Others.size() == 1 ? Others[0]->First->Location : C.First->Location,
         formatv("the gain needs {0} too; without, it is {1}",
                 Others.size() == 1 ? "the fix of this finding"
                                    : "the kernel's other fixes",
                 gainPhrase(*C.Pays.Alone))});
  }

  const KernelModel &Model;
  const Gpu &On;
  std::vector<Configuration> Configs;
  std::map<const Launch *, Estimator> Estimators;
  std::map<const Estimator *, ExecutionCounter> Counters;
};

} // namespace

void choose(llvm::MutableArrayRef<Choice> Choices, const KernelModel &Model,
            const Gpu &On) {
  Chooser(Model, On).run(Choices);
}

} // namespace warplint
