#include "project/Preambles.h"
#include <deque>
#include <map>
#include <set>

using namespace llvm;

namespace warplint {
namespace {

/// Numbers its tasks: first the units, then the preambles as they are needed.
class Schedule {
public:
  struct Build {
    const Recipe *Wanted = nullptr;
    std::shared_ptr<const Preamble> Base;
  };

  Schedule(ArrayRef<const Job *> Units, Cache *Store)
      : Found(Units.size()), Store(Store),
        Choices(Store ? recipesFor(Units, *Store)
                      : std::vector<std::vector<Recipe>>(Units.size())),
        Waiting(to_vector(seq(Units.size()))) {
    advance();
  }

  /// Preambles go first, since units wait for them.
  std::optional<size_t> next() {
    if (Started < Builds.size())
      return Choices.size() + Started++;
    if (Ready.empty())
      return std::nullopt;
    return Ready.extract(Ready.begin()).value();
  }

  /// Null if \p Task is a unit.
  const Build *buildOf(size_t Task) const {
    return Task < Choices.size() ? nullptr : &Builds[Task - Choices.size()];
  }

  void built(const Recipe &R) {
    const auto Loaded = loadPreamble(R, *Store);
    States[R].Loaded = Loaded ? Loaded : None;
    advance();
  }

  /// By unit, once it is ready.
  std::vector<Preambles> Found;

private:
  struct State {
    /// Null until it has been built.
    std::shared_ptr<const Preamble> Loaded;
    bool Ordered = false;
  };

  State &stateOf(const Recipe &R) {
    const auto [It, New] = States.try_emplace(R);
    if (New)
      It->second.Loaded = loadPreamble(R, *Store);
    return It->second;
  }

  void advance() {
    erase_if(Waiting, [&](size_t Unit) {
      return choose(Choices[Unit], Found[Unit]) && Ready.insert(Unit).second;
    });
  }

  /// Returns false if the unit must wait for one that is worth building.
  bool choose(ArrayRef<Recipe> Own, Preambles &Chosen) {
    for (; !Own.empty(); Own = Own.drop_front()) {
      const Recipe &R = Own.front();
      const State &S = stateOf(R);
      if (!S.Loaded && R.WorthBuilding && Chosen.empty())
        order(Own);
      if (!S.Loaded && R.WorthBuilding && Chosen.empty())
        return false;
      if (!S.Loaded || S.Loaded->empty())
        continue;
      Chosen.push_back(S.Loaded);
      if (R.Early.empty())
        break;
    }
    Chosen.push_back(None);
    return true;
  }

  /// Has the first of a unit's recipes built, or else the later one that it
  /// builds on.
  void order(ArrayRef<Recipe> Own) {
    const Recipe &R = Own.front();
    State &S = stateOf(R);
    if (S.Ordered)
      return;
    std::shared_ptr<const Preamble> Base = None;
    for (size_t I = 1; I < Own.size() && Base->empty(); ++I) {
      if (!R.Early.empty() && !Own[I].Header.empty())
        continue;
      const State &Below = stateOf(Own[I]);
      if (!Below.Loaded && Own[I].WorthBuilding)
        order(Own.drop_front(I));
      if (!Below.Loaded && Own[I].WorthBuilding)
        return;
      Base = Below.Loaded ? Below.Loaded : None;
      // This one would read the same libraries, and fail as well.
      if (Base->empty() && !Own[I].Early.empty()) {
        S.Loaded = None;
        return;
      }
    }
    S.Ordered = true;
    Builds.push_back({&R, Base});
  }

  Cache *Store;
  const std::vector<std::vector<Recipe>> Choices;
  const std::shared_ptr<const Preamble> None = std::make_shared<Preamble>();
  std::map<Recipe, State> States;
  SmallVector<size_t> Waiting;
  std::set<size_t> Ready;
  std::deque<Build> Builds;
  size_t Started = 0;
};

} // namespace

void runWithPreambles(ArrayRef<const Job *> Units, Cache *Store,
                      const WorkerLimits &Limits, PreprocessorSetup Setup,
                      function_ref<std::string(size_t, const Preambles &)> Task,
                      function_ref<void(size_t, Expected<std::string>)> Done) {
  Schedule Plan(Units, Store);
  runWorkers([&] { return Plan.next(); }, Limits,
             [&](size_t I) -> std::string {
               const Schedule::Build *B = Plan.buildOf(I);
               if (!B)
                 return Task(I, Plan.Found[I]);
               buildPreamble(*B->Wanted, *B->Base, *Store, Setup);
               return "";
             },
             [&](size_t I, Expected<std::string> Ended) {
               if (const Schedule::Build *B = Plan.buildOf(I)) {
                 consumeError(Ended.takeError());
                 Plan.built(*B->Wanted);
               } else {
                 Done(I, std::move(Ended));
               }
             });
}

} // namespace warplint
