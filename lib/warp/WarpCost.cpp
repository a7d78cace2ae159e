#include "warp/WarpCost.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/bit.h"

namespace warplint {

WarpRequest::WarpRequest(const Lanes &Addresses, LaneMask Active, int64_t Width)
    : Offsets(WarpSize, -1), Width(Width) {
  uint64_t Base = UINT64_MAX;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    if (Active >> Lane & 1)
      Base = std::min<uint64_t>(Base, Addresses.Values[Lane]);
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    if (Active >> Lane & 1)
      Offsets[Lane] =
          (Addresses.Values[Lane] - Base / CacheLineBytes * CacheLineBytes) &
          INT64_MAX;
}

unsigned WarpRequest::distinct(int64_t Granule) const {
  llvm::SmallVector<int64_t, WarpSize> Pieces;
  for (const int64_t At : Offsets)
    if (At >= 0)
      Pieces.push_back(At / Granule);
  if (!llvm::is_sorted(Pieces))
    llvm::sort(Pieces);
  return llvm::unique(Pieces) - Pieces.begin();
}

double WarpRequest::meetingLanes() const {
  return static_cast<double>(WarpSize - llvm::count(Offsets, -1)) /
         std::max(distinct(), 1U);
}

WarpCost countSectors(const Lanes &Addresses, LaneMask Active, int64_t Width) {
  WarpCost Cost;
  Cost.ActiveLanes = llvm::popcount(Active);
  llvm::SmallVector<uint64_t, WarpSize> Starts;
  llvm::SmallVector<int64_t, WarpSize> Gaps;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    if (Active >> Lane & 1) {
      const uint64_t Start = Addresses.Values[Lane];
      if (!Starts.empty())
        Gaps.push_back(Start - Starts.back());
      Starts.push_back(Start);
    }

  for (const int64_t Gap : Gaps)
    if (Gap != INT64_MIN &&
        static_cast<size_t>(llvm::count(Gaps, Gap)) * 4 >= Gaps.size() * 3) {
      Cost.Stride = Gap;
      break;
    }

  if (!llvm::is_sorted(Starts))
    llvm::sort(Starts);
  uint64_t Bytes = 0, End = 0, NextSector = 0;
  for (const uint64_t Start : Starts) {
    Bytes += Start + Width - std::max(Start, End);
    End = Start + Width;
    const uint64_t Last = (End - 1) / SectorBytes;
    Cost.Sectors += Last + 1 - std::max(Start / SectorBytes, NextSector);
    NextSector = Last + 1;
  }
  Cost.Ideal = std::max<uint64_t>(llvm::divideCeil(Bytes, SectorBytes), 1);
  return Cost;
}

Wavefronts countWavefronts(const WarpRequest &Request) {
  const int64_t Words = std::max<int64_t>(Request.Width / BankBytes, 1);
  // A record that is copied whole may have any width.
  const size_t InPass =
      llvm::bit_floor<uint64_t>(std::max<int64_t>(SharedBanks / Words, 1));
  Wavefronts Count;
  for (llvm::ArrayRef<int64_t> Rest = Request.Offsets; !Rest.empty();
       Rest = Rest.drop_front(InPass)) {
    llvm::SmallDenseSet<int64_t, 2 * SharedBanks> Seen;
    std::array<unsigned, SharedBanks> Depths = {};
    for (const int64_t Offset : Rest.take_front(InPass))
      for (int64_t I = 0; I < Words && Offset >= 0; ++I)
        if (const int64_t Word = Offset / BankBytes + I;
            Seen.insert(Word).second)
          ++Depths[Word % SharedBanks];
    Count.Actual += *llvm::max_element(Depths);
    Count.Ideal += !Seen.empty();
  }
  return Count;
}

WarpSample::WarpSample(const Configuration &Config) : Config(Config) {
  Warp::Position Where;
  Warps.emplace_back(Config, Where);
  for (const auto &[Index, Size] :
       llvm::zip(Where.BlockIndex, Config.From->Grid))
    Index = Size != 1;
  Where.Iteration = 1;
  Warps.emplace_back(Config, Where);
  Where.Iteration = 0;
  Where.FirstThread = (Config.threads() - 1) / WarpSize * WarpSize;
  Warps.emplace_back(Config, Where);
}

static std::deque<WarpSample> makeSamples(const KernelModel &Model) {
  const std::vector<Configuration> &All = configurations(Model);
  std::deque<WarpSample> Samples(All.begin(), All.end());
  return Samples;
}

std::deque<WarpSample> &samplesOf(const KernelModel &Model) {
  return Model.analysis<makeSamples>();
}

llvm::SmallVector<Warp *, 3> WarpSample::making(const Access &A) {
  int Fullest = 0;
  for (Warp &W : Warps)
    Fullest = std::max(Fullest, llvm::popcount(W.active(A.At.Guard)));
  llvm::SmallVector<Warp *, 3> Result;
  for (Warp &W : Warps)
    if (llvm::popcount(W.active(A.At.Guard)) * 4 > Fullest * 3) {
      if (!W.evaluate(A.Address).Known)
        return {};
      Result.push_back(&W);
    }
  return Result;
}

bool WarpSample::spreadIsCertain(const Access &A, Warp &In) {
  static const char Key = 0;
  return !In.evaluate(A.Address).Assumed ||
         displacement(A.Address, In, &Key,
                      [](Warp::Position &Where) { Where.Skew = 33; });
}

std::optional<WarpSample::Measured> WarpSample::measure(const Access &A) {
  std::optional<Measured> Cheapest;
  for (Warp *W : making(A)) {
    const WarpCost Cost =
        countSectors(W->evaluate(A.Address), W->active(A.At.Guard), A.Width);
    // A warp at an edge differs a little; the first is the one to quote.
    if (!Cheapest || Cost.ratio() < Cheapest->Cost.ratio() * 0.75)
      Cheapest = {Cost, W};
  }
  return Cheapest;
}

bool WarpSample::leavesRow(const RowIndex &Subscript) {
  for (Warp &W : Warps) {
    const Lanes Index = W.evaluate(Subscript.Index);
    for (const auto &[Lane, At] : llvm::enumerate(Index.Values))
      if (Index.Known && (At < 0 || At >= Subscript.Length) &&
          W.active(Subscript.At.Guard) >> Lane & 1)
        return true;
  }
  return false;
}

bool WarpSample::fewThreadsReach(const Point &P) {
  return llvm::popcount(Warps[0].active(P.Guard)) * 2U < WarpSize &&
         !Warps[2].active(P.Guard);
}

bool WarpSample::allThreadsReach(const Point &P) {
  // A border, as in 'if (i > 0)', may keep a few lanes of one warp out.
  auto Fills = [&](Warp &W) {
    return llvm::popcount(W.active(P.Guard)) * 4 >=
           llvm::popcount(W.active(nullptr)) * 3;
  };
  return Config.threads() >= WarpSize && (Fills(Warps[0]) || Fills(Warps[1])) &&
         Fills(Warps[2]);
}

std::optional<int64_t>
WarpSample::displacement(const Value *V, Warp &From, const void *Key,
                         llvm::function_ref<void(Warp::Position &)> Move) {
  std::unique_ptr<Warp> &To = Moved[{&From, Key}];
  if (!To) {
    Warp::Position There = From.position();
    Move(There);
    To = std::make_unique<Warp>(Config, std::move(There));
  }
  const Lanes &Before = From.evaluate(V), &After = To->evaluate(V);
  if (!Before.Known || !After.Known)
    return std::nullopt;
  Lanes Gap;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    Gap.Values[Lane] =
        *applyOperator(Op::Sub, After.Values[Lane], Before.Values[Lane]);
  if (!Gap.uniform() || Gap.Values[0] == INT64_MIN)
    return std::nullopt;
  return Gap.Values[0];
}

} // namespace warplint
