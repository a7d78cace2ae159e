#include "engine/Recorded.h"
#include "ast/Instantiations.h"
#include "cost/Estimator.h"
#include "record/KernelNames.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warplint {

static LaunchFacts factsOf(const Launch &L, const Parameters &Own) {
  LaunchFacts Known;
  for (const auto &[Axis, Blocks, Threads] :
       zip(StringRef("xyz"), L.Grid, L.Block)) {
    if (Blocks)
      Known[std::string("gridDim.") + Axis] = *Blocks;
    if (Threads)
      Known[std::string("blockDim.") + Axis] = *Threads;
  }
  for (const auto &[Name, Place] : Own.Integers)
    if (const auto It =
            L.Arguments.find(argumentSlot(Place.Parameter, Place.Offset));
        It != L.Arguments.end())
      Known[Name] = It->second;
  return Known;
}

std::vector<LaunchFacts> writtenLaunches(const KernelModel &Model,
                                         const Parameters &Own) {
  std::set<LaunchFacts> All;
  for (const Launch &L : Model.Launches)
    All.insert(factsOf(L, Own));
  return {All.begin(), All.end()};
}

/// The sizes in which two launches agree, and those in which they differ.
static std::pair<int, int> compareFacts(const LaunchFacts &A,
                                        const LaunchFacts &B) {
  int Same = 0, Other = 0;
  for (const auto &[Name, Value] : A)
    if (const auto It = B.find(Name); It != B.end())
      ++(It->second == Value ? Same : Other);
  return {Same, Other};
}

static Launch launchFrom(const RecordedLaunch &Ran, const Parameters &Own) {
  Launch L;
  copy(Ran.Grid, L.Grid.begin());
  copy(Ran.Block, L.Block.begin());
  for (const auto &[Name, Place] : Own.Integers)
    if (const auto It = Ran.Arguments.find(Name); It != Ran.Arguments.end())
      L.Arguments[argumentSlot(Place.Parameter, Place.Offset)] = It->second;
  return L;
}

/// Gives \p Made the place and the buffers of the written launch most like it.
static void placeAmong(Launch &Made, ArrayRef<Launch> Written,
                       const Parameters &Own) {
  if (Written.empty())
    return;
  const LaunchFacts Real = factsOf(Made, Own);
  auto Likeness = [&](const Launch &L) {
    const auto [Same, Other] = compareFacts(factsOf(L, Own), Real);
    return std::pair(-Other, Same);
  };
  const Launch &Best = *max_element(
      Written, [&](auto &A, auto &B) { return Likeness(A) < Likeness(B); });
  Made.Location = Best.Location;
  Made.Site = Best.Site;
  Made.Arguments.insert(Best.Arguments.begin(), Best.Arguments.end());
  Made.Strides = Best.Strides;
  Made.Borrowed = Best.Borrowed;
  Made.Timed = any_of(Written, std::mem_fn(&Launch::Timed));
}

/// False if all of the source's launches were written after \p K was recorded.
/// The launches that ran cannot tell that: of one in a loop, the source gives
/// only the first trip.
static bool replaceLaunches(KernelModel &Model, const Parameters &Own,
                            const RecordedKernel &K, bool WithTimes) {
  // A record that was cut short may have no times.
  auto WeightOf = [&](const RecordedLaunch &L) {
    return static_cast<double>(K.Launches.front().Nanoseconds ? L.Nanoseconds
                                                              : L.Count);
  };
  const double All = sum_of(map_range(K.Launches, WeightOf));
  std::vector<Launch> Made;
  std::vector<LaunchFacts> Real;
  for (const RecordedLaunch &Ran : K.Launches) {
    Launch L = launchFrom(Ran, Own);
    Real.push_back(factsOf(L, Own));
    L.Share = WeightOf(Ran) / All;
    if (WithTimes)
      L.Nanoseconds = static_cast<double>(Ran.Nanoseconds) / Ran.Count;
    if (L.isRecorded())
      Made.push_back(std::move(L));
  }

  std::vector<Launch> Old, Kept;
  for (const Launch &L : Model.Launches) {
    const LaunchFacts Now = factsOf(L, Own);
    const bool MayHaveRun = L.Typical || any_of(Real, [&](auto &Ran) {
                              return !compareFacts(Now, Ran).second;
                            });
    // A later release may see more of a launch than the record's did.
    const bool WasWritten =
        K.Written.empty() || any_of(K.Written, [&](const LaunchFacts &Then) {
          return Now == Then || (MayHaveRun && llvm::includes(Now, Then));
        });
    if (WasWritten)
      Old.push_back(L);
    if (!WasWritten || !MayHaveRun || K.IsAmbiguous)
      Kept.push_back(L);
  }
  if (Old.empty() && !Kept.empty())
    return false;
  for (Launch &L : Made)
    placeAmong(L, Old, Own);
  if (K.IsAmbiguous && Kept.empty())
    Kept.emplace_back();
  append_range(Made, Kept);
  Model.Launches = std::move(Made);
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
  if (Real > 0 && std::max(Real, Expected.Total) >
                      FarApart * std::min(Real, Expected.Total))
    return "";
  return Expected.bound() == Time::Launch &&
                 Expected.By[Time::Launch] > 2 * On.Does.LaunchNs
             ? "the rate at which its blocks start"
             : nameOf(Expected.bound()).str();
}

} // namespace warplint
