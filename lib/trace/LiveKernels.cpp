#include "trace/LiveKernels.h"
#include "record/KernelNames.h"
#include "target/Ptxas.h"
#include "llvm/ADT/StringExtras.h"
#include <set>

using namespace llvm;

namespace warplint {

double LiveKernel::nanoseconds(const wire::Row &Of) const {
  double Timed = Of.Timed, Time = Of.Nanoseconds;
  if (!Of.Timed)
    for (const wire::Row &Other : make_second_range(Rows)) {
      Timed += Other.Timed;
      Time += Other.Nanoseconds;
    }
  return Timed > 0 ? Time / Timed * Of.Launches : 0;
}

double LiveKernel::nanoseconds() const {
  return sum_of(map_range(make_second_range(Rows),
                          [&](const wire::Row &R) { return nanoseconds(R); }));
}

uint64_t LiveKernel::launches() const {
  return sum_of(
      map_range(make_second_range(Rows), std::mem_fn(&wire::Row::Launches)));
}

double LiveKernels::nanoseconds() const {
  return sum_of(
      map_range(all(), [](const LiveKernel &K) { return K.nanoseconds(); }));
}

LiveKernels::LiveKernels(ArrayRef<Outline> Outlines) {
  for (const Outline &Unit : Outlines)
    for (const Signature &Kernel : Unit.Kernels)
      ByInstance[instantiationKey(Kernel.Name)].push_back({&Unit, &Kernel});
}

static bool hasSizes(const Signature &Kernel, ArrayRef<uint32_t> Bytes) {
  return llvm::equal(Kernel.Parameters, Bytes,
                     [](StringRef Parameter, uint32_t N) {
                       return Parameter.split(':').second == utostr(N);
                     });
}

LiveKernel &LiveKernels::add(const wire::NewKernel &Seen) {
  const std::string Name = comparableName(Seen.Symbol);
  const auto [It, New] = BySymbol.try_emplace({Name, Seen.ParameterBytes});
  LiveKernel &K = It->second;
  if (!New)
    return K;
  K.Seen = Seen;
  K.Name = Name;
  // The two compilers may spell a template's parameter types differently. Those
  // of a plain function must be the same, or its arguments would be misread.
  const std::string Key = instantiationKey(Name);
  const std::vector<LiveKernel::Source> Named = ByInstance.lookup(Key);
  const bool MayDiffer =
      StringRef(Key).ends_with(">") &&
      none_of(Named, [&](const auto &S) { return S.Is->Name == Name; });
  for (const LiveKernel::Source &S : Named)
    if (hasSizes(*S.Is, Seen.ParameterBytes) &&
        (S.Is->Name == Name || MayDiffer) &&
        (K.Sources.empty() ||
         std::tie(S.Is->Name, S.Is->Parameters) ==
             std::tie(K.Sources[0].Is->Name, K.Sources[0].Is->Parameters)))
      K.Sources.push_back(S);
  K.IsOutdated = K.Sources.empty() && any_of(Named, [&](const auto &S) {
                   return shortKernelName(S.Is->Name) == shortKernelName(Name);
                 });
  return K;
}

void LiveKernels::startRun() {
  for (LiveKernel &K : make_second_range(BySymbol))
    K.Rows.clear();
}

static void addTo(RecordedKernel &Made, const LiveKernel &K) {
  const Signature *Source = K.Sources.empty() ? nullptr : K.Sources[0].Is;
  std::set<LaunchFacts> Written;
  for (const LiveKernel::Source &S : K.Sources) {
    Written.insert(S.Is->Written.begin(), S.Is->Written.end());
    Made.IsAmbiguous |= !(S.Is->At == Source->At);
  }
  Made.Written.assign(Written.begin(), Written.end());
  Made.Registers = K.Seen.Registers;
  for (const wire::Row &R : make_second_range(K.Rows)) {
    if (!R.Launches)
      continue;
    RecordedLaunch &L = Made.Launches.emplace_back();
    copy(R.Size.Grid, L.Grid.begin());
    copy(R.Size.Block, L.Block.begin());
    L.SharedBytes = R.Size.SharedBytes;
    if (Source)
      for (const auto &[Name, Value] : zip(Source->IntegerNames, R.Integers))
        if (Value)
          L.Arguments[Name] = *Value;
    Made.Count += L.Count = R.Launches;
    Made.Nanoseconds += L.Nanoseconds = std::llround(K.nanoseconds(R));
  }
}

Record LiveKernels::record() const {
  std::map<std::pair<std::string, std::optional<Arguments>>, RecordedKernel>
      All;
  const LiveKernel *Heaviest = nullptr;
  for (const LiveKernel &K : all()) {
    if (!K.launches())
      continue;
    RecordedKernel Own;
    Own.Name = K.Sources.empty() ? K.Name : K.Sources[0].Is->Name;
    if (!K.Sources.empty())
      Own.Parameters = K.Sources[0].Is->Parameters;
    // With no names, it matches no source.
    if (K.IsOutdated)
      transform(K.Seen.ParameterBytes,
                std::back_inserter(Own.Parameters.emplace()),
                [](uint32_t Bytes) { return ":" + utostr(Bytes); });
    addTo(All.try_emplace({Own.Name, Own.Parameters}, Own).first->second, K);
    if (!Heaviest || K.nanoseconds() > Heaviest->nanoseconds())
      Heaviest = &K;
  }
  if (!Heaviest)
    return {};
  const auto &[Name, Architecture, Multiprocessors, L2Bytes] =
      Heaviest->Seen.On;
  const auto Kernels = make_second_range(All);
  return {{Name, Architecture, Multiprocessors, L2Bytes},
          {Kernels.begin(), Kernels.end()}};
}

} // namespace warplint
