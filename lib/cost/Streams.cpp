#include "cost/Streams.h"
#include "model/Divisions.h"
#include "target/TimeModel.h"
#include "warp/Strides.h"
#include "llvm/ADT/bit.h"

namespace warplint {

using By = Extent::By;

/// Of \p Choices, how many \p Draws at random hit.
static double distinctAmong(double Choices, double Draws) {
  return Choices <= 1 ? 1 : Choices * (1 - std::pow(1 - 1 / Choices, Draws));
}

static double wavefronts(const WarpRequest &Asked) {
  // A pass gives each lane 8 bytes of one address.
  return Asked.distinct() == 1 ? std::ceil(Asked.Width / BroadcastBytes)
                               : countWavefronts(Asked).Actual;
}

static Spread spreadOf(const Lanes &At, LaneMask Active, int64_t Width) {
  const WarpCost Cost = countSectors(At, Active, Width);
  const WarpRequest Asked(At, Active, Width);
  const double Lines = Asked.distinct(CacheLineBytes);
  return {std::max(wavefronts(Asked), Lines / LinesPerWavefront), Lines,
          static_cast<double>(Cost.Sectors), static_cast<double>(Cost.Ideal)};
}

Spread evenSpread(int64_t Stride, int64_t Width, unsigned Count) {
  Lanes At;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    At.Values[Lane] = *applyOperator(Op::Mul, Stride, Lane);
  return spreadOf(At, llvm::maskTrailingOnes<LaneMask>(Count), Width);
}

Spread rowSpread(unsigned Row, int64_t Stride, int64_t RowStride,
                 int64_t Width) {
  Lanes At;
  for (unsigned Lane = 0; Lane < WarpSize; ++Lane)
    At.Values[Lane] =
        *applyOperator(Op::Add, *applyOperator(Op::Mul, Stride, Lane % Row),
                       *applyOperator(Op::Mul, RowStride, Lane / Row));
  return spreadOf(At, ~LaneMask{0}, Width);
}

Spread tableSpread(double Bytes) {
  const double Lines = distinctAmong(Bytes / CacheLineBytes, WarpSize);
  return {std::max(std::min(Lines, RandomWays), Lines / LinesPerWavefront),
          Lines, distinctAmong(Bytes / SectorBytes, WarpSize)};
}

/// How many values an index from data may take; zero if that is not known.
static double choicesOf(const Value *Index, const KernelModel &Model,
                        Algebra &Math, Warp &In) {
  if (const Interval Range = Math.range(Index); Range.bounded())
    return static_cast<double>(Range.High - Range.Low + 1);
  if (Index->is(Op::Rem) || Index->is(Op::And) || Index->is(Op::Min))
    for (const Value *Bound : {Index->rhs(), Index->lhs()})
      if (const Lanes &N = In.evaluate(Bound);
          N.Known && !N.Assumed && N.uniform())
        return std::max(static_cast<double>(N.Values[0]), 0.0) +
               !Index->is(Op::Rem);
  if (Index->is(Op::Min) || Index->is(Op::Max))
    return Math.range(Index->rhs()).bounded()
               ? choicesOf(Index->lhs(), Model, Math, In)
               : choicesOf(Index->rhs(), Model, Math, In);
  const bool IsByte =
      Index->is(Op::Load) && llvm::any_of(Model.Accesses, [&](const Access &A) {
        return A.Data == Index && A.isLoad() && A.Bytes == 1;
      });
  return IsByte ? UINT8_MAX + 1 : 0;
}

double tableBytes(const Access &A, const KernelModel &Model, Warp &In) {
  if (A.Target->Whole.Bytes)
    return static_cast<double>(A.Target->Whole.Bytes);
  Algebra Math(Model);
  double Bytes = static_cast<double>(A.Bytes);
  for (const auto &[Atoms, Factor] : Math.expand(A.Address).terms()) {
    if (llvm::all_of(Atoms, [&](unsigned Id) {
          return Model.variation(Math.atom(Id)) <= Variation::Grid &&
                 !Math.atom(Id)->InLoop;
        }))
      continue;
    const double Choices =
        Atoms.size() == 1 ? choicesOf(Math.atom(Atoms[0]), Model, Math, In) : 0;
    if (Choices == 0)
      return 0;
    Bytes += (Choices - 1) * std::abs(static_cast<double>(Factor));
  }
  return Bytes;
}

void pack(Stream &R) {
  const double Lines = std::ceil(R.Each.Ideal * SectorBytes / CacheLineBytes);
  R.Each = {Lines, Lines, R.Each.Ideal, R.Each.Ideal};
  R.Packed = true;
}

static bool isStrided(const Access &A, const KernelModel &Model) {
  const std::vector<StridedAccess> &All = stridesOf(Model);
  const auto It = llvm::partition_point(
      All, [&](const StridedAccess &S) { return S.MemOp < &A; });
  return It != All.end() && It->MemOp == &A &&
         It->Is != StridedAccess::Shape::View;
}

Warp &StreamList::moved(const void *Key,
                        llvm::function_ref<void(Warp::Position &)> Move) {
  if (const auto It = Moved.find(Key); It != Moved.end())
    return It->second;
  Warp::Position There = Frequency.typical().position();
  Move(There);
  return Moved.try_emplace(Key, Config, std::move(There)).first->second;
}

static Extent extentOf(By Along, int64_t From, int64_t To, const Access &A,
                       bool Assumed, Frequencies::Count Times) {
  const double Stride =
      std::abs(static_cast<double>(*applyOperator(Op::Sub, To, From)));
  return {Along, Stride, Times.Value,
          Assumed && Stride >= static_cast<double>(Warp::Large * A.Width),
          Times.Assumed};
}

Extent StreamList::extentTo(Warp &There, const Access &A, By Along,
                            Frequencies::Count Times) {
  const Lanes &From = Frequency.typical().evaluate(A.Address),
              &To = There.evaluate(A.Address);
  if (!To.Known)
    return {Along, Warp::Large, Times.Value, true};
  return extentOf(Along, From.Values[0], To.Values[0], A, To.Assumed, Times);
}

void StreamList::addThreadExtents(const Access &A, Stream &R) {
  const Lanes &At = Frequency.typical().evaluate(A.Address);
  const LaneMask Active = Frequency.lanes(A.At.Guard);
  const auto &V = At.Values;
  // The lanes form rows, each of which ends where the gap changes.
  unsigned Row = 1;
  while (Row < WarpSize && applyOperator(Op::Sub, V[Row], V[Row - 1]) ==
                               applyOperator(Op::Sub, V[1], V[0]))
    ++Row;
  const double Count = llvm::popcount(Active);
  R.Extents.push_back(extentOf(By::Lanes, V[0], V[1], A, At.Assumed,
                               {std::min<double>(Row, Count)}));
  if (Row < Count)
    R.Extents.push_back(extentOf(By::Lanes, V[0], V[Row], A, At.Assumed,
                                 {std::floor(Count / Row)}));

  static const std::array<char, 3> Keys = {};
  int64_t Left = WarpSize;
  for (const unsigned Axis : Config.Axes) {
    const int64_t Covered = std::clamp<int64_t>(Left, 1, Config.Block[Axis]);
    Left /= Covered;
    if (Covered < Config.Block[Axis])
      R.Extents.push_back(extentTo(
          moved(&Keys[Axis],
                [&](auto &Where) { Where.ThreadShift[Axis] = Covered; }),
          A, By::Warps,
          {std::ceil(static_cast<double>(Config.Block[Axis]) / Covered)}));
  }
}

static bool hasQuotient(const Value *Address) {
  bool Found = false;
  walk(Address, [&](const Value *V) {
    Found |= dividendOf(V) != nullptr;
    return !Found && !V->is(Op::Load) && !dividendOfRemainder(V);
  });
  return Found;
}

void StreamList::addBlockExtents(const Access &A, Stream &R) {
  static const std::array<char, 4> Keys = {};
  for (unsigned Axis = 0; Axis < 3; ++Axis) {
    const Frequencies::Count Blocks = Frequency.grid()[Axis];
    if (Blocks.Value <= 1)
      continue;
    Extent &E = R.Extents.emplace_back(extentTo(
        moved(&Keys[Axis], [&](auto &Where) { ++Where.BlockIndex[Axis]; }), A,
        By::Blocks, Blocks));
    // A block far away shows a flat index that is split with `/` and `%`.
    constexpr double Far =
        1021; // A prime, so that it is no whole number of rows.
    const double Steps = std::min(Far, Blocks.Value - 2);
    if (Axis || Steps < AssumedBlocksInRow)
      continue;
    const double Mean = extentTo(moved(&Keys.back(),
                                       [&](auto &Where) {
                                         Where.BlockIndex[0] +=
                                             static_cast<int64_t>(Steps);
                                       }),
                                 A, By::Blocks, Blocks)
                            .Stride /
                        Steps;
    if (E.Stride == 0)
      E.Stride = std::ceil(Mean);
    else if (Mean * 2 < E.Stride && hasQuotient(A.Address))
      R.Dense = true;
    else if (Mean * 2 < E.Stride)
      E.Count = AssumedBlocksInRow;
  }
}

double StreamList::meetingLanes(const Access &A) {
  const Lanes &At = Frequency.typical().evaluate(A.Address);
  const LaneMask Active = Frequency.lanes(A.At.Guard);
  if (A.Kind != AccessKind::Atomic || A.Joinable || !At.Known)
    return 1;
  return WarpRequest(At, Active, A.Width).meetingLanes();
}

Stream &StreamList::addGlobal(const Access &A, Stream R) {
  const Lanes &At = Frequency.typical().evaluate(A.Address);
  const LaneMask Active = Frequency.lanes(A.At.Guard);
  R.Gathers = !At.Known;
  if (At.Known) {
    addThreadExtents(A, R);
    addBlockExtents(A, R);
    for (unsigned N = R.In; N; N = Into.Nests[N].Parent) {
      const Loop *L = Into.Nests[N].Source;
      R.Steps.push_back(
          extentTo(moved(L, [&](auto &Where) { Where.Iterations[L] ^= 1; }), A,
                   By::Loop, Frequency.trips(*L)));
    }
  }
  llvm::SmallVector<double, 12> Strides;
  for (const Extent &E : llvm::concat<const Extent>(R.Extents, R.Steps))
    llvm::append_values(Strides, E.Stride, E.Count);
  // The fields of one record that is looked up lie together.
  const auto [Core, Offset] = splitOffset(A.Address);
  if (R.Gathers)
    Strides.push_back(Core ? Core->Id : 0);

  const auto [It, New] = Families.try_emplace(
      {A.Target, A.Kind, R.In, R.Bytes, std::move(Strides)},
      Into.Streams.size(), std::set<int64_t>());
  const int64_t First = R.Gathers ? Offset : At.Values[0];
  std::set<int64_t> &Offsets = It->second.second;
  const int64_t Width = joiningOf(Model).widthOf(A);
  R.Count *= R.Width / static_cast<double>(Width);
  R.Width = static_cast<double>(Width);
  Offsets.insert(First);
  if (!New) {
    Stream &Known = Into.Streams[It->second.first];
    Known.Members.push_back(&A);
    Known.Count += R.Count;
    Known.Share = std::max(Known.Share, R.Share);
    return Known;
  }
  const double Filled = llvm::popcount(Active) / double{WarpSize};
  R.Meeting = meetingLanes(A);
  if (R.Gathers && A.Target)
    R.TableBytes = A.Kind == AccessKind::Atomic
                       ? tableBytes(A, Model, Frequency.typical())
                       : static_cast<double>(A.Target->Whole.Bytes);
  if (At.Known)
    R.Each =
        spreadOf(Width > A.Width ? alignedDown(At, Width) : At, Active, Width);
  else if (Model.variation(A.Address) <= Variation::Warp)
    R.Each = {1, 1, 1, 1};
  else if (R.TableBytes > 0)
    R.Each = tableSpread(R.TableBytes);
  else
    R.Each = {std::ceil(GatheredLines * Filled / LinesPerWavefront),
              std::ceil(GatheredLines * Filled),
              std::ceil(GatheredSectors * Filled), std::ceil(R.Width * Filled)};
  // A stride that the rules take for a small step is one here too.
  if (At.Known && R.Extents.front().StrideAssumed && !Config.Axes[0] &&
      !isStrided(A, Model))
    pack(R);
  return Into.Streams.emplace_back(std::move(R));
}

void StreamList::spreadShared(const Access &A, Stream &R) {
  Warp &In = Frequency.typical();
  if (!In.evaluate(A.Address).Known || !llvm::isPowerOf2_64(A.Width)) {
    R.Each.Wavefronts =
        Model.variation(A.Address) <= Variation::Warp ? 1 : GatheredWavefronts;
    return;
  }
  const int64_t Width = joiningOf(Model).widthOf(A);
  auto Asked = [&](Warp &W) {
    return widened(
        {W.evaluate(A.Address), Frequency.lanes(A.At.Guard), A.Width}, Width);
  };
  const WarpRequest Wide = Asked(In);
  R.Count *= R.Width / Wide.Width;
  R.Width = static_cast<double>(Wide.Width);
  R.Each.Wavefronts = wavefronts(Wide);
  // A stand-in for a stride is aligned, and the real one need not be.
  static const char Key = 0;
  if (In.evaluate(A.Address).Assumed)
    R.Each.Wavefronts = std::min(
        R.Each.Wavefronts,
        wavefronts(Asked(moved(&Key, [](auto &Where) { Where.Skew = 33; }))));
  // A float atomic on shared memory is a CAS loop; one lane wins each round.
  R.Meeting = meetingLanes(A);
  if (A.Kind == AccessKind::Atomic)
    R.Each.Wavefronts *= R.Meeting > 1
                             ? RetryWavefronts * R.Meeting * Into.warps()
                             : SharedAtomicWavefronts;
}

// The hardware interleaves the lanes' arrays: a line holds one word of each.
void StreamList::spreadLocal(const Access &A, Stream &R) {
  constexpr double Groups = double{CacheLineBytes} / SectorBytes;
  const double Words = std::ceil(R.Width / BankBytes);
  const Lanes &At = Frequency.typical().evaluate(A.Address);
  R.Indexed = Model.variation(A.Address) != Variation::Constant;
  double Choices = 1;
  if (At.Known)
    Choices = WarpRequest(At, Frequency.lanes(A.At.Guard), A.Width)
                  .distinct(BankBytes);
  else if (Model.variation(A.Address) > Variation::Warp)
    Choices = A.Address->Base->Bytes / (Words * BankBytes);
  const double Lines = Words * distinctAmong(Choices, WarpSize);
  R.Each = {std::max(Words, Lines / LinesPerWavefront), Lines,
            Words * Groups * distinctAmong(Choices, WarpSize / Groups),
            Words * Groups};
}

void StreamList::spreadConstant(const Access &A, Stream &R) {
  const Lanes &At = Frequency.typical().evaluate(A.Address);
  if (At.Known)
    R.Each.Wavefronts =
        WarpRequest(At, Frequency.lanes(A.At.Guard), A.Width).distinct(1);
  else if (Model.variation(A.Address) == Variation::Thread)
    R.Each.Wavefronts =
        distinctAmong(A.Target->Whole.Bytes / R.Width, WarpSize);
}

Stream &StreamList::add(const Access &A, unsigned In, double Count) {
  Stream R;
  R.Members = {&A};
  R.Target = A.Target;
  R.To = A.Target ? A.Target->In : Space::Global;
  R.Kind = A.Kind;
  R.In = In;
  R.Width = static_cast<double>(A.Width);
  R.Bytes = static_cast<double>(A.Bytes);
  R.Share = Frequency.share(A.At);
  R.Count = Count * R.Bytes / R.Width;
  if (R.To == Space::Global)
    return addGlobal(A, std::move(R));
  if (R.To == Space::Shared)
    spreadShared(A, R);
  else if (R.To == Space::Local)
    spreadLocal(A, R);
  else
    spreadConstant(A, R);
  return Into.Streams.emplace_back(std::move(R));
}

// Offsets form clusters: the fields of a record, and then rows or planes.
void StreamList::finish() {
  for (const auto &[Index, Offsets] : llvm::make_second_range(Families)) {
    Stream &R = Into.Streams[Index];
    const Access &A = *R.Members.front();
    const bool Assumed = Frequency.typical().evaluate(A.Address).Assumed;
    Extent Near, Far;
    for (const auto &[From, To] :
         llvm::zip(Offsets, llvm::drop_begin(Offsets))) {
      const Extent Gap = extentOf(By::Fields, From, To, A, Assumed, {});
      Extent &Kind = Gap.Stride <= SectorBytes ? Near : Far;
      if (++Kind.Count == 2 || Gap.Stride < Kind.Stride)
        std::tie(Kind.Stride, Kind.StrideAssumed) =
            std::tie(Gap.Stride, Gap.StrideAssumed);
    }
    Near.Count = Offsets.size() / Far.Count;
    llvm::append_values(R.Extents, Near, Far);
  }
}

} // namespace warplint
