#include "cost/Time.h"
#include "cost/Traffic.h"
#include "target/Fitted.h"
#include "target/TimeModel.h"

namespace warplint {

llvm::StringRef nameOf(Time::Bound B) {
  static constexpr std::array<llvm::StringLiteral, Time::Bounds> Names = {
      "instruction issue",
      "FP64 arithmetic",
      "conversions and special functions",
      "L1 and shared memory",
      "constant memory",
      "L2 bandwidth",
      "DRAM bandwidth",
      "atomics on one address",
      "latency",
      "the launch",
      "calls to the CUDA runtime"};
  return Names[B];
}

static double smoothMax(llvm::ArrayRef<double> Times, double Sharpness) {
  const double Most = *llvm::max_element(Times);
  double Sum = 0;
  for (const double T : Times)
    Sum += T > 0 ? std::pow(T / Most, Sharpness) : 0;
  return Most * std::pow(Sum, 1 / Sharpness);
}

static double residentBlocks(const Workload &Counts, const Gpu &On) {
  const double Threads = Counts.warps() * WarpSize;
  const double Registers =
      std::min<double>(Counts.Registers, MaxThreadRegisters);
  return std::max(
      std::floor(std::min({static_cast<double>(On.ResidentBlocks),
                           On.ThreadsPerMultiprocessor / Threads,
                           MaxBlockRegisters / (Registers * Threads),
                           On.SharedBytes / (Counts.SharedBytes + 1),
                           std::ceil(Counts.Blocks / On.Multiprocessors)})),
      1.0);
}

/// Of the whole GPU. A write pays for each line that it names, and each sector.
static double l2Time(const Stream &R, const Moved &M, const Rates &Does) {
  if (R.Kind == AccessKind::Load)
    return std::max(M.Sectors / Does.L2ReadSectors, M.Lines / Does.L2ReadLines);
  constexpr double Sectors = double{CacheLineBytes} / SectorBytes;
  const double Sparse = 1 / Does.L2WriteLines;
  const double Extra =
      std::max(Sectors / Does.L2WriteSectors - Sparse, 0.0) / (Sectors - 1);
  return M.Lines * Sparse + (M.Sectors - M.Lines) * Extra;
}

/// How long one warp waits for its loads and barriers.
static double waitingTime(const Workload &Counts, llvm::ArrayRef<Moved> Traffic,
                          const Rates &Does) {
  std::vector<double> Overlaps;
  Overlaps.reserve(Counts.Nests.size());
  for (const Nest &N : Counts.Nests)
    Overlaps.push_back(std::min(N.Overlap, N.Trips));
  for (const Stream &R : Counts.Streams)
    if (R.Stalls)
      Overlaps[R.In] = 1;

  // The fills of tiles are a round of their own.
  constexpr unsigned Fill = UINT_MAX;
  std::map<std::pair<unsigned, unsigned>, double> Rounds;
  for (const auto &[R, M] : llvm::zip(Counts.Streams, Traffic)) {
    // One miss holds up all the loads that are in flight with it.
    const double Together = R.Count / std::max<double>(R.Rounds.size(), 1) *
                            (R.Batch ? R.Batch : Overlaps[R.In]);
    auto Misses = [&, Asked = M.Instructions * R.Each.Sectors](double Sectors) {
      return Asked > 0
                 ? std::min(Sectors / Asked * std::max(Together, 1.0), 1.0)
                 : 0;
    };
    const double Wait =
        Does.L1Ns +
        fitted().LoadedLatency *
            (Misses(M.Sectors) * (Does.L2Ns - Does.L1Ns) +
             Misses(M.DramBytes / SectorBytes) * (Does.DramNs - Does.L2Ns));
    for (const unsigned Round : R.Rounds) {
      double &Longest = Rounds[{R.In, R.Batch ? Fill : Round}];
      Longest = std::max(Longest, R.Batch ? Wait * R.Share / R.Batch
                                          : Wait * std::min(R.Share, R.Count) /
                                                Overlaps[R.In]);
    }
  }
  const std::vector<double> Repeats = Counts.repeats();
  double Total = fitted().BlockTurnover * Does.L2Ns;
  for (const auto &[Key, Wait] : Rounds)
    Total += Wait * Repeats[Key.first];
  for (const auto &[N, Times] : llvm::zip(Counts.Nests, Repeats))
    Total += (N.Barriers + N.Shuffles * ShuffleWait) * Does.L1Ns * Times;
  return Total;
}

Time estimateTime(const Workload &Counts, const Gpu &On) {
  const Rates &Does = On.Does;
  const double Resident = residentBlocks(Counts, On);
  const std::vector<Moved> Traffic = trafficOf(Counts, On, Resident);
  const std::vector<double> Repeats = Counts.repeats();
  Time Result;
  auto &By = Result.By;

  // First what one warp takes of its multiprocessor.
  Mix Work;
  for (const auto &[N, Times] : llvm::zip(Counts.Nests, Repeats)) {
    Work.add(N.Work, Times);
    By[Time::L1] += N.Shuffles * Times / Does.Wavefronts;
  }
  for (const Division &D : Counts.Divisions)
    Work.add(D.Takes, D.Count * Repeats[D.In]);
  for (const WideOperation &W : Counts.Wide)
    Work.add(mixOf(W.Does, true), W.Count * Repeats[W.In]);
  for (const auto &[R, M] : llvm::zip(Counts.Streams, Traffic)) {
    const double Made = R.Count * Repeats[R.In];
    Work.Issued += Made * fitted().AccessIssue;
    if (R.To == Space::Constant)
      By[Time::Constant] += Made * R.Each.Wavefronts / Does.Constants;
    else
      By[Time::L1] += Made * R.Each.Wavefronts / Does.Wavefronts;
    By[Time::L2] += l2Time(R, M, Does);
    By[Time::Dram] += M.DramBytes / Does.DramBytes;
    By[Time::Atomics] = std::max(By[Time::Atomics], M.Queue / Does.Atomics);
  }
  By[Time::Issue] =
      std::max(Work.Issued / On.IssuePerFp32, Work.Floats) / Does.Fp32;
  By[Time::Fp64] = Work.Doubles / Does.Fp64;
  By[Time::Special] =
      Work.Specials / Does.Special + Work.Conversions / Does.Conversions;

  // The busiest multiprocessor sets the time.
  const double Blocks = std::ceil(Counts.Blocks / On.Multiprocessors);
  const double Port = On.Multiprocessors / fitted().PortShare;
  // A warp has one of the four schedulers, and its part of the units.
  const double Alone = waitingTime(Counts, Traffic, Does) +
                       By[Time::Issue] * fitted().LoneWarpSlowdown +
                       WarpSchedulers * (By[Time::Fp64] + By[Time::Special]) +
                       By[Time::L1] + By[Time::Constant];
  for (double &Own : llvm::MutableArrayRef(By).take_front(Time::L2))
    Own *= Blocks * Counts.warps();
  By[Time::L2] *= std::max(Port * Blocks / Counts.Blocks, 1.0);
  By[Time::Latency] = Alone * Blocks / Resident;
  By[Time::Launch] = Counts.Blocks / Does.Blocks;

  std::array<double, Time::Bounds> Units = By;
  Units[Time::Latency] = 0;
  Result.Total =
      smoothMax({smoothMax(Units, fitted().UnitSharpness), By[Time::Latency]},
                fitted().LatencySharpness) +
      Does.LaunchNs;
  By[Time::Launch] += Does.LaunchNs;
  Result.Resident = Resident * Counts.warps();
  return Result;
}

} // namespace warplint
