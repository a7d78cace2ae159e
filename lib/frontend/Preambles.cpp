#include "frontend/Preambles.h"
#include "frontend/Trace.h"
#include "llvm/ADT/StringSet.h"
#include <deque>
#include <set>

using namespace llvm;

namespace warplint {
namespace {

/// Time is counted in tokens. Writing a header takes this many times as long as
/// parsing it.
constexpr double WritingCost = 1.5;
/// To start a layer, however little it holds.
constexpr double LayerCost = 40'000;

/// The prelude, and each prefix after which units part ways, if enough of them
/// share enough to win back the time that writing takes.
StringSet<> worthBuilding(ArrayRef<Trace> Traces) {
  StringMap<unsigned> Users;
  for (const Trace &T : Traces)
    for (const Prefix &P : T.Prefixes)
      ++Users[P.Id];
  StringSet<> Chosen;
  for (const Trace &T : Traces) {
    std::deque<const Prefix *> Forks;
    for (const Prefix &P : reverse(T.Prefixes))
      if (Forks.empty() || Users[P.Id] > Users[Forks.front()->Id])
        Forks.push_front(&P);
    if (Forks.empty())
      continue;
    const Prefix *Base = &T.Prefixes.front();
    Chosen.insert(Base->Id);
    for (const Prefix *P : Forks)
      if ((Users[P->Id] - WritingCost) *
              static_cast<double>(P->Tokens - Base->Tokens) >
          LayerCost)
        Chosen.insert((Base = P)->Id);
  }
  return Chosen;
}

/// Numbers its tasks: first the units, then the preambles as they are needed.
class Schedule {
public:
  struct Build {
    const Job *For = nullptr;
    const Prefix *Wanted = nullptr;
    const Preamble *Base = nullptr;
  };

  Schedule(ArrayRef<const Job *> Units, ArrayRef<Trace> Traces, Cache *Store)
      : Found(Units.size()), Units(Units), Traces(Traces), Store(Store),
        Wanted(worthBuilding(Traces)), Waiting(to_vector(seq(Units.size()))) {
    advance();
  }

  /// Preambles go first, since units wait for them.
  std::optional<size_t> next() {
    if (Started < Builds.size())
      return Units.size() + Started++;
    if (Ready.empty())
      return std::nullopt;
    return Ready.extract(Ready.begin()).value();
  }

  /// Null if \p Task is a unit.
  const Build *buildOf(size_t Task) const {
    return Task < Units.size() ? nullptr : &Builds[Task - Units.size()];
  }

  void built(const Prefix &P) {
    States[P.Id].Loaded = loadPreamble(P, *Store).value_or(Preamble());
    advance();
  }

  /// By unit, once it is ready.
  std::vector<const Preamble *> Found;

private:
  struct State {
    /// Missing until it has been built.
    std::optional<Preamble> Loaded;
    bool Ordered = false;
  };

  void advance() {
    erase_if(Waiting, [&](size_t N) {
      Found[N] = longest(*Units[N], Traces[N].Prefixes);
      return Found[N] && Ready.insert(N).second;
    });
  }

  /// Of those that are stored or worth building. Null if that is not built yet.
  const Preamble *longest(const Job &Unit, ArrayRef<Prefix> Own) {
    for (; !Own.empty(); Own = Own.drop_back()) {
      const auto [It, New] = States.try_emplace(Own.back().Id);
      State &S = It->second;
      if (New)
        S.Loaded = loadPreamble(Own.back(), *Store);
      if (S.Loaded && !S.Loaded->empty())
        return &*S.Loaded;
      if (S.Loaded || !Wanted.contains(Own.back().Id))
        continue;
      if (const Preamble *Base =
              S.Ordered ? nullptr : longest(Unit, Own.drop_back())) {
        S.Ordered = true;
        Builds.push_back({&Unit, &Own.back(), Base});
      }
      return nullptr;
    }
    return &None;
  }

  const ArrayRef<const Job *> Units;
  const ArrayRef<Trace> Traces;
  Cache *Store;
  const StringSet<> Wanted;
  const Preamble None;
  StringMap<State> States;
  SmallVector<size_t> Waiting;
  std::set<size_t> Ready;
  std::deque<Build> Builds;
  size_t Started = 0;
};

} // namespace

void runWithPreambles(ArrayRef<const Job *> Units, Cache *Store,
                      const WorkerLimits &Limits,
                      function_ref<std::string(size_t, const Preamble &)> Task,
                      function_ref<void(size_t, Expected<std::string>)> Done) {
  const std::vector<Trace> Traces = Store
                                        ? Tracer{Store, Limits}.runStarts(Units)
                                        : std::vector<Trace>(Units.size());
  Schedule Plan(Units, Traces, Store);
  runWorkers([&] { return Plan.next(); }, Limits,
             [&](size_t I) -> std::string {
               if (const Schedule::Build *B = Plan.buildOf(I)) {
                 buildPreamble(*B->For, *B->Wanted, *B->Base, *Store);
                 return "";
               }
               // Another unit's search path may have built it.
               Preamble Own = *Plan.Found[I];
               Own.Manifest += Traces[I].Manifest;
               return Task(I, Own);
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
