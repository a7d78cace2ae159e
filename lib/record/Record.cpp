#include "record/Record.h"
#include "record/KernelNames.h"
#include "record/RecordFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MathExtras.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;

namespace warplint {

/// For each kernel, so that a record stays small.
constexpr size_t MaxKeptLaunches = 8;

static void keepHeaviest(std::vector<RecordedLaunch> &Launches) {
  auto Sizes = [](const RecordedLaunch &L) {
    return std::tie(L.Grid, L.Block, L.SharedBytes, L.Arguments);
  };
  sort(Launches, [&](auto &A, auto &B) { return Sizes(A) < Sizes(B); });
  std::vector<RecordedLaunch> Joined;
  for (RecordedLaunch &L : Launches) {
    if (Joined.empty() || Sizes(Joined.back()) != Sizes(L)) {
      Joined.push_back(std::move(L));
      continue;
    }
    Joined.back().Count = SaturatingAdd(Joined.back().Count, L.Count);
    Joined.back().Nanoseconds =
        SaturatingAdd(Joined.back().Nanoseconds, L.Nanoseconds);
  }
  sort(Joined, [&](const RecordedLaunch &A, const RecordedLaunch &B) {
    return std::tuple(B.Nanoseconds, B.Count, Sizes(A)) <
           std::tuple(A.Nanoseconds, A.Count, Sizes(B));
  });
  Joined.resize(std::min(Joined.size(), MaxKeptLaunches));
  Launches = std::move(Joined);
}

static std::optional<Gpu> modelOf(const Record::Device &On) {
  if (!On.Architecture || !On.Multiprocessors || !On.L2Bytes)
    return std::nullopt;
  for (const Gpu &Known : knownGpus())
    if (Known.Architecture == On.Architecture &&
        Known.Multiprocessors == On.Multiprocessors &&
        StringRef(On.Name).contains(Known.Name))
      return Known;
  return publishedGpu(printable(On.Name), On.Architecture, On.Multiprocessors,
                      On.L2Bytes);
}

Record::Record(Device Given, std::vector<RecordedKernel> All)
    : On(std::move(Given)), Model(modelOf(On)), Kernels(std::move(All)) {
  sort(Kernels, [](const RecordedKernel &A, const RecordedKernel &B) {
    return std::tie(B.Nanoseconds, A.Name, A.Parameters) <
           std::tie(A.Nanoseconds, B.Name, B.Parameters);
  });
  for (const auto &[I, K] : enumerate(Kernels)) {
    keepHeaviest(K.Launches);
    ByName[plainKernelName(K.Name)].push_back(I);
    AllNanoseconds += static_cast<double>(K.Nanoseconds);
  }
  std::string Text;
  raw_string_ostream Out(Text);
  printRecord(*this, Out);
  Digest = utohexstr(xxh3_64bits(Text));
}

SmallVector<const RecordedKernel *> Record::named(StringRef Kernel) const {
  SmallVector<const RecordedKernel *> Found;
  for (const size_t I : ByName.lookup(Kernel))
    Found.push_back(&Kernels[I]);
  return Found;
}

double Record::share(double Nanoseconds) const {
  return AllNanoseconds > 0 ? Nanoseconds / AllNanoseconds : 0;
}

std::string durationText(double Nanoseconds) {
  static constexpr std::array Units = {"us", "ms", "s"};
  double Time = Nanoseconds / 1000;
  size_t Unit = 0;
  for (; Time >= 1000 && Unit + 1 < Units.size(); ++Unit)
    Time /= 1000;
  return formatv(Time < 10 ? "{0:F1} {1}" : "{0:F0} {1}", Time, Units[Unit]);
}

std::string shareText(double Share) {
  return Share < 0.001
             ? "under 0.1%"
             : formatv(Share < 0.01 ? "{0:P1}" : "{0:P0}", Share).str();
}

} // namespace warplint
