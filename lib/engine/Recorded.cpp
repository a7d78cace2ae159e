#include "engine/Recorded.h"
#include "ast/Instantiations.h"
#include "cost/Estimator.h"
#include "interpret/Parameters.h"
#include "record/KernelNames.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warplint {

static LaunchSides sidesOf(const Launch &L) {
  return {L.Grid[0], L.Grid[1], L.Grid[2], L.Block[0], L.Block[1], L.Block[2]};
}

static LaunchSides sidesOf(const RecordedLaunch &L) {
  return {L.Grid[0], L.Grid[1], L.Grid[2], L.Block[0], L.Block[1], L.Block[2]};
}

std::vector<LaunchSides> writtenSides(const KernelModel &Model) {
  std::set<LaunchSides> All;
  for (const Launch &L : Model.Launches)
    All.insert(sidesOf(L));
  return {All.begin(), All.end()};
}

/// Whether the source had \p L when \p K was recorded. The launches that ran
/// cannot tell alone, since of one in a loop only the first trip is known.
static bool wasWritten(const Launch &L, const RecordedKernel &K) {
  const LaunchSides Now = sidesOf(L);
  return K.Written.empty() || any_of(K.Written, [&](const LaunchSides &Then) {
           return any_of(K.Launches, [&](const RecordedLaunch &Ran) {
             const LaunchSides Real = sidesOf(Ran);
             return all_of(seq(Now.size()), [&](size_t I) {
               return Now[I] == Then[I] ||
                      (!Then[I] && (L.Typical || Now[I] == Real[I]));
             });
           });
         });
}

/// \p Made with the place and the buffers of the written launch most like it.
static Launch likeWritten(Launch Made, ArrayRef<Launch> Written) {
  auto Likeness = [&](const Launch &L) {
    int Score = 0;
    const LaunchSides Own = sidesOf(L), Real = sidesOf(Made);
    for (const auto &[Side, Other] : zip(Own, Real))
      Score += !Side ? 0 : Side == Other ? 1 : -8;
    for (const auto &[Slot, Value] : L.Arguments)
      if (const auto It = Made.Arguments.find(Slot); It != Made.Arguments.end())
        Score += It->second == Value ? 1 : -8;
    return Score;
  };
  if (Written.empty())
    return Made;
  const Launch &Best = *max_element(
      Written, [&](auto &A, auto &B) { return Likeness(A) < Likeness(B); });
  Made.Location = Best.Location;
  Made.Arguments.insert(Best.Arguments.begin(), Best.Arguments.end());
  Made.Strides = Best.Strides;
  Made.Borrowed = Best.Borrowed;
  Made.Timed = any_of(Written, std::mem_fn(&Launch::Timed));
  return Made;
}

/// False if all of the source's launches are newer than \p K.
static bool replaceLaunches(KernelModel &Model, const Parameters &Own,
                            const RecordedKernel &K, bool WithTimes) {
  std::vector<Launch> Old, New;
  for (const Launch &L : Model.Launches)
    (wasWritten(L, K) ? Old : New).push_back(L);
  if (Old.empty() && !New.empty())
    return false;
  // A record that was cut short may have no times.
  auto WeightOf = [&](const RecordedLaunch &L) {
    return static_cast<double>(K.Launches.front().Nanoseconds ? L.Nanoseconds
                                                              : L.Count);
  };
  const double All = sum_of(map_range(K.Launches, WeightOf));
  Model.Launches.clear();
  for (const RecordedLaunch &Ran : K.Launches) {
    Launch L;
    copy(Ran.Grid, L.Grid.begin());
    copy(Ran.Block, L.Block.begin());
    for (const auto &[Name, Place] : Own.Integers)
      if (const auto It = Ran.Arguments.find(Name); It != Ran.Arguments.end())
        L.Arguments[argumentSlot(Place.Parameter, Place.Offset)] = It->second;
    L.Share = WeightOf(Ran) / All;
    if (WithTimes)
      L.Nanoseconds = static_cast<double>(Ran.Nanoseconds) / Ran.Count;
    if (L.Share > 0)
      Model.Launches.push_back(likeWritten(std::move(L), Old));
  }
  append_range(Model.Launches, New);
  return true;
}

static bool haveSameNames(ArrayRef<std::string> A, ArrayRef<std::string> B) {
  return llvm::equal(A, B, [](StringRef First, StringRef Second) {
    return First.split(':').first == Second.split(':').first;
  });
}

RecordMatch applyRecord(KernelModel &Model, const Record &From, const Gpu &On,
                        bool Guessed) {
  if (From.empty() || Model.IsFunction)
    return {};
  const auto Named = From.named(Model.Kernel->getNameAsString());
  if (Named.empty())
    return {Presence::NeverRan, {}};
  const std::string Name = comparableName(mangledName(*Model.Kernel)),
                    Key = instantiationKey(Name);
  const Parameters Own = parametersOf(Model);
  const RecordedKernel *Same = nullptr, *Changed = nullptr, *Sibling = nullptr;
  for (const RecordedKernel *K : reverse(Named)) {
    const bool IsInstance = instantiationKey(K->Name) == Key;
    if (K->Parameters ? K->Name == Name && K->Parameters == Own.All
                      : IsInstance)
      Same = K;
    else if (IsInstance)
      Changed = K;
    else if (!K->Parameters ? Guessed : haveSameNames(*K->Parameters, Own.All))
      Sibling = K;
  }
  auto Match = [&](Presence Is, const RecordedKernel &K) {
    return RecordMatch{
        Is, {{K.Name, K.Count, K.Nanoseconds, From.share(K.Nanoseconds)}}};
  };
  if (!Same && Changed)
    return Match(Presence::OtherParameters, *Changed);
  if (!Same && Guessed)
    Same = Sibling;
  if (Same)
    return Match(replaceLaunches(Model, Own, *Same,
                                 From.device().Architecture == On.Architecture)
                     ? Presence::Ran
                     : Presence::OtherLaunches,
                 *Same);
  if (Sibling)
    replaceLaunches(Model, Own, *Sibling, /*WithTimes=*/false);
  return {Presence::NeverRan, {}};
}

std::string boundOfHeaviest(const KernelModel &Model, const Gpu &On) {
  constexpr double FarApart = 3;
  const Configuration &Heaviest = configurations(Model).front();
  const Time Expected = Estimator(Model, Heaviest, On).time();
  const double Real = Heaviest.From->Nanoseconds;
  return Real > 0 && std::max(Real, Expected.Total) >
                         FarApart * std::min(Real, Expected.Total)
             ? ""
             : nameOf(Expected.bound()).str();
}

} // namespace warplint
