#include "cost/Remedy.h"
#include "ast/Precision.h"
#include "cost/Regrouping.h"
#include "cost/Streams.h"
#include "target/Fitted.h"
#include "target/TimeModel.h"

namespace warplint {

using Kind = Remedy::Kind;

void Remedy::absorb(const Remedy &Other) {
  llvm::append_range(Accesses, Other.Accesses);
  llvm::append_range(Loops, Other.Loops);
  llvm::append_range(Quotients, Other.Quotients);
  llvm::append_range(Arrays, Other.Arrays);
  llvm::append_range(Expressions, Other.Expressions);
}

bool Remedy::regroups() const {
  return llvm::is_contained({Kind::WarpPerRow, Kind::Exchange, Kind::WideBlock,
                             Kind::FullBlock, Kind::Spread, Kind::Coarsen},
                            Is);
}

llvm::StringRef nameOf(Kind Is) {
  static constexpr std::array Names = {
      "interleave",    "pack",     "vector",       "warp-per-row",
      "tile",          "exchange", "wide-block",   "hoist",
      "register",      "banks",    "global",       "unroll",
      "inline",        "selects",  "shared",       "static",
      "grid-constant", "float",    "full-block",   "spread",
      "coarsen",       "reduce",   "block-reduce", "fewer-blocks",
      "privatize",     "multiply", "registers",    "reuse",
      "batch"};
  return Names[static_cast<size_t>(Is)];
}

void reshape(Configuration &Config, const Remedy &Change) {
  auto &Block = Config.Block;
  if (Change.Is == Kind::Exchange && Change.Number && !Config.Axes[0]) {
    std::swap(Block[0], Block[Change.Number]);
    std::swap(Config.Axes[0], Config.Axes[Change.Number]);
  }
}

namespace {

class RemedyApplier {
public:
  RemedyApplier(Workload &Counts, const Remedy &Change, const Gpu &On)
      : Counts(Counts), Change(Change), On(On) {}

  void run() {
    if (Change.Is == Kind::Float)
      return narrow();
    if (Change.Is == Kind::WarpPerRow)
      return giveRowsToWarps(Counts, Change.Loops);
    if (Change.Is == Kind::FullBlock)
      return fillBlocks(Counts);
    if (Change.Is == Kind::Spread)
      return spreadLoops(Counts, Change.Loops,
                         Change.Number ? HUGE_VAL : threadsAtOnce());
    if (Change.Is == Kind::Coarsen)
      return coarsen(Counts, static_cast<double>(Change.Number));
    if (Change.Is == Kind::Multiply)
      return multiply();
    if (Change.Is == Kind::Registers)
      return unspill();
    if (!Change.Arrays.empty())
      return emptyFrame();
    const llvm::DenseSet<const Access *> Named(llvm::from_range,
                                               Change.Accesses);
    for (Stream &R : Counts.Streams)
      if (llvm::any_of(R.Members,
                       [&](const Access *A) { return Named.contains(A); }))
        change(R);
    llvm::append_range(Counts.Streams, Added);
    if (Change.Is == Kind::WideBlock)
      widenBlocks(Counts, static_cast<double>(Change.Number));
  }

private:
  void change(Stream &R) {
    switch (Change.Is) {
    case Kind::Exchange:
      return Change.Number ? void() : pack(R);
    case Kind::Interleave:
    case Kind::Pack:
    case Kind::WideBlock:
      return pack(R);
    case Kind::Vector:
      return widen(R);
    case Kind::Tile:
      return R.Each.Sectors > 1 ? stageRowsInShared(R) : stageTableInShared(R);
    case Kind::Hoist:
    case Kind::Register:
      return hoist(R);
    case Kind::Banks:
      R.Each.Wavefronts = std::min(
          R.Each.Wavefronts, std::ceil(R.Width / BankBytes) * Change.Number);
      return;
    case Kind::Reduce:
    case Kind::BlockReduce:
      return reduce(R);
    case Kind::FewerBlocks:
      R.Count *= shareOfBlocksAtOnce();
      return;
    case Kind::Privatize:
      return privatize(R);
    case Kind::Global:
      return readThroughL1(R);
    default:
      return;
    }
  }

  void widen(Stream &R) const {
    const double Width = static_cast<double>(Change.Number);
    if (R.Gathers || R.Packed || R.Width >= Width)
      return;
    R.Count *= R.Width / Width;
    R.Width = Width;
    R.Each = evenSpread(
        static_cast<int64_t>(R.Extents.front().Stride), Change.Number,
        static_cast<unsigned>(std::max(R.Extents.front().Count, R.Each.Lines)));
  }

  Stream &addShared(const Stream &Like, AccessKind Is) {
    Stream &R = Added.emplace_back();
    R.To = Space::Shared;
    R.Kind = Is;
    R.In = Like.In;
    R.Count = Like.Count;
    R.Width = Like.Width;
    R.Each.Wavefronts = std::ceil(R.Width / BankBytes);
    return R;
  }

  /// The block copies its rows, or its square, side by side.
  void stageRowsInShared(Stream &R) {
    addShared(R, AccessKind::Store);
    addShared(R, AccessKind::Load).Rounds = R.Rounds;
    Nest &Home = Counts.Nests[R.In];
    const double Columns =
        std::clamp(Change.Loops.empty() ? R.Count : Home.Trips * R.Count, 1.0,
                   AdvisedTileColumns);
    Counts.SharedBytes += Counts.Threads * R.Width * Columns;
    Home.Work.Issued += R.Count * fitted().TileIssue;
    Home.Barriers += fitted().TileBarriers * R.Count / Columns;
    if (!Change.Loops.empty())
      R.Batch = std::max(Columns / R.Count, 1.0);
    R.Stalls = false;
    pack(R);
  }

  /// The block loads a table once, an element a thread.
  void stageTableInShared(Stream &R) {
    Stream &Read = addShared(R, AccessKind::Load);
    Read.Rounds = R.Rounds;
    Nest &Home = Counts.Nests[R.In];
    if (!R.In) {
      Home.Barriers += 1;
      R.Count /= Counts.warps();
      return;
    }
    // nvcc joins the reads of the trips that it unrolls, if it knows where in
    // the tile they start and that none is the last.
    if (!R.Steps.empty() &&
        R.Steps.front().Stride == R.Bytes * R.Members.size() &&
        R.Share > JoinedReadShare && !Home.EndsOnData &&
        llvm::all_of(llvm::drop_begin(R.Steps),
                     [](const Extent &E) { return E.Stride == 0; })) {
      const double Joined =
          std::min(MaxAccessBytes / R.Width, Home.Overlap * R.Members.size());
      Read.Count /= Joined;
      Read.Each.Wavefronts = std::ceil(Joined * R.Width / BroadcastBytes);
    }
    R.Batch = std::min(Counts.Threads, Home.Trips);
    Home.Barriers += fitted().TileBarriers / R.Batch;
    R.Count /= R.Batch;
  }

  void hoistOutOfLoop(Stream &R, unsigned From) const {
    while (Counts.encloses(From, R.In)) {
      R.In = Counts.Nests[R.In].Parent;
      if (!R.Steps.empty())
        R.Steps.erase(R.Steps.begin());
    }
    R.Stalls = false;
  }

  void hoist(Stream &R) {
    const unsigned From = R.In;
    if (llvm::none_of(Change.Loops, [&](const Loop *L) {
          return Counts.encloses(Counts.nestOf(L), From);
        }))
      return;
    hoistOutOfLoop(R, From);
    // With nothing left that may alias it, a variable stays in a register too.
    auto Stays = [&](const Stream &Other) {
      return Other.In == From && Other.To == Space::Global &&
             !Other.Steps.empty() && Other.Steps.front().Stride == 0 &&
             Other.Kind != AccessKind::Atomic;
    };
    const bool Alone = llvm::all_of(Counts.Streams, [&](const Stream &Other) {
      return Other.In != From || Other.To != Space::Global || Stays(Other);
    });
    for (Stream &Other : Counts.Streams)
      if (Stays(Other) && (Alone || Other.Target == R.Target))
        hoistOutOfLoop(Other, From);
  }

  /// L1 holds the table, as it does a shared array.
  static void readThroughL1(Stream &R) {
    R.Each.Wavefronts = std::min(
        R.Each.Wavefronts,
        tableSpread(static_cast<double>(R.Target->Whole.Bytes)).Wavefronts);
    R.To = Space::Shared;
  }

  void narrow() {
    llvm::DenseSet<const clang::Stmt *> Nodes;
    for (const clang::Stmt *Root : Change.Expressions)
      forEachDoubleNode(*clang::cast<clang::Expr>(Root),
                        [&](const clang::Stmt &S) { Nodes.insert(&S); });
    llvm::erase_if(Counts.Wide, [&](const WideOperation &W) {
      const bool Narrowed = Nodes.contains(W.Written);
      if (!Narrowed || W.Does == Arithmetic::Conversion)
        return Narrowed;
      const double Factors = smallExponent(*W.Written);
      Counts.Nests[W.In].Work.add(
          Factors ? Mix{Factors - 1} : mixOf(W.Does, false), W.Count);
      return true;
    });
  }

  /// Returns whether the stream is gone.
  bool moveOutOfFrame(Stream &R) {
    const bool Loads = R.Kind == AccessKind::Load;
    const bool Differs = R.Each.Lines > std::ceil(R.Width / BankBytes);
    switch (Change.Is) {
    case Kind::Shared:
      R.To = Space::Shared;
      R.Each.Wavefronts = std::ceil(R.Width / BankBytes);
      return false;
    case Kind::Static:
      R.Each.Wavefronts = Differs ? WarpSize : 1;
      readThroughL1(R);
      return !Loads;
    case Kind::GridConstant:
      R.To = Space::Constant;
      R.Each.Wavefronts = R.Each.Lines;
      return !Loads;
    case Kind::Selects:
      if (R.Indexed)
        Counts.Nests[R.In].Work.Issued += R.Count * SelectIssue *
                                          R.Members[0]->Address->Base->Bytes /
                                          RegisterBytes;
      return true;
    default:
      return true;
    }
  }

  void emptyFrame() {
    llvm::DenseSet<const Object *> Moved(llvm::from_range, Change.Arrays);
    for (Stream &R : Counts.Streams)
      if (R.To == Space::Local && Moved.contains(R.Target) && moveOutOfFrame(R))
        R.Count = 0;
    // Each call of a helper has its own array, and they take turns.
    llvm::DenseMap<const clang::VarDecl *, int64_t> Sizes;
    llvm::erase_if(Counts.LocalArrays, [&](const Object *Array) {
      if (Moved.contains(Array))
        Sizes[Array->Variable] = Array->Whole.Bytes;
      return Moved.contains(Array);
    });
    for (const int64_t Bytes : llvm::make_second_range(Sizes))
      if (Change.Is == Kind::Shared)
        Counts.SharedBytes += Bytes * Counts.Threads;
      else if (llvm::is_contained({Kind::Unroll, Kind::Inline, Kind::Selects},
                                  Change.Is))
        Counts.Registers += static_cast<double>(Bytes) / RegisterBytes;
  }

  /// A multiplication and a shift, or an index that the grid gives.
  void multiply() {
    const llvm::DenseSet<const Value *> Named(llvm::from_range,
                                              Change.Quotients);
    for (Division &D : Counts.Divisions)
      if (Named.contains(D.Result))
        D.Takes = {std::min(D.Takes.Issued, MagicDivisionIssue)};
  }

  void unspill() {
    Counts.Registers += std::exchange(Counts.SpillBytes, 0) / RegisterBytes;
    llvm::erase_if(Counts.Streams, std::mem_fn(&Stream::Spills));
  }

  double threadsAtOnce() const {
    return static_cast<double>(On.Multiprocessors *
                               On.ThreadsPerMultiprocessor);
  }

  double shareOfBlocksAtOnce() const {
    return std::min(threadsAtOnce() / (Counts.Blocks * Counts.Threads), 1.0);
  }

  /// The blocks that fill the GPU each add their table at the end, side by
  /// side.
  void privatize(Stream &R) {
    addShared(R, AccessKind::Atomic).Each.Wavefronts =
        RandomWays * SharedAtomicWavefronts;
    Counts.SharedBytes += R.TableBytes;
    Counts.Nests.front().Barriers += 2 * shareOfBlocksAtOnce();
    R.In = 0;
    R.Count = R.TableBytes / CacheLineBytes / WarpSize / Counts.warps() *
              shareOfBlocksAtOnce();
  }

  void reduce(Stream &R) {
    const double Lanes = std::exchange(R.Meeting, 1);
    if (R.To == Space::Shared)
      R.Each.Wavefronts /= Lanes;
    // A sum for one address can wait in a register for the end of its loop.
    for (const Loop *L : Change.Loops)
      if (Counts.nestOf(L) == R.In)
        hoistOutOfLoop(R, R.In);
    Nest &Home = Counts.Nests[R.In];
    const double Steps =
        std::log2(Lanes) * R.Count * std::ceil(R.Width / BankBytes);
    Home.Shuffles += Steps;
    Home.Work.Issued += ReductionStepIssue * Steps;
    if (Change.Is == Kind::BlockReduce) {
      Home.Barriers += R.Count;
      Home.Work.Issued += BlockReductionIssue * Steps;
      R.Count /= Counts.warps();
    }
  }

  Workload &Counts;
  const Remedy &Change;
  const Gpu &On;
  std::vector<Stream> Added;
};

} // namespace

void apply(Workload &Counts, const Remedy &Change, const Gpu &On) {
  RemedyApplier(Counts, Change, On).run();
}

} // namespace warplint
