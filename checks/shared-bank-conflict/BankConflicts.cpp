#include "checks/shared-bank-conflict/BankConflicts.h"
#include "model/Algebra.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/MapVector.h"
#include <numeric>
#include <set>

namespace warplint {
namespace {

/// Looks at the accesses to one shared array, under one launch.
class ArrayStudy {
public:
  ArrayStudy(const Object &Array, llvm::ArrayRef<const Access *> Accesses,
             WarpSample &Sample, Algebra &Math)
      : Array(Array), Accesses(Accesses), Sample(Sample), Math(Math) {
    for (const Access *A : Accesses)
      Neighbours[familyOf(*A)].insert(fixedPart(*A));
  }

  std::vector<BankConflict> run(unsigned MinWays) {
    std::vector<BankConflict> Found;
    for (const Access *A : Accesses)
      if (std::optional<BankConflict> C = measure(*A);
          C && C->Cost.ways() >= MinWays)
        Found.push_back(std::move(*C));
    if (Found.empty())
      return Found;
    BankConflict Padded = Found.front();
    findPadding(Padded, MinWays);
    for (BankConflict &C : Found)
      std::tie(C.RowBytes, C.PadBytes, C.ElementBytes, C.PaddedWays) =
          std::tie(Padded.RowBytes, Padded.PadBytes, Padded.ElementBytes,
                   Padded.PaddedWays);
    return Found;
  }

private:
  /// Accesses that differ only by a constant, and so may become one.
  using Family = std::tuple<bool, const Loop *, const Value *,
                            std::map<Polynomial::Product, int64_t>>;

  int64_t fixedPart(const Access &A) {
    const auto &Terms = Math.expand(A.Address).terms();
    return !Terms.empty() && Terms.begin()->first.empty()
               ? Terms.begin()->second
               : 0;
  }

  Family familyOf(const Access &A) {
    auto Terms = Math.expand(A.Address).terms();
    Terms.erase(Polynomial::Product());
    return {A.isLoad(), A.At.InLoop, A.At.Guard, std::move(Terms)};
  }

  /// The widest aligned piece of which a thread accesses over half in a row.
  int64_t joinedWidth(const Access &A) {
    if (A.Volatile || A.Kind == AccessKind::Atomic)
      return A.Width;
    int64_t Run = A.Width;
    const std::set<int64_t> &Offsets = Neighbours[familyOf(A)];
    const int64_t Own = fixedPart(A), Piece = Own & -MaxAccessBytes;
    for (auto It = Offsets.lower_bound(Piece);
         It != Offsets.end() && *It - Piece < MaxAccessBytes; ++It)
      Run += *It != Own ? A.Width : 0;
    for (const Loop *L = A.At.InLoop; L; L = L->At.InLoop)
      if (const std::optional<int64_t> Step =
              Math.expand(A.Address).coefficientOf(*L->Counter).constant();
          Step && (*Step == Run || *Step == -Run) && L->Pragma != 1)
        Run *= std::min<int64_t>(L->MaxTrips.value_or(MaxAccessBytes),
                                 MaxAccessBytes);
    return std::max(
        std::min<int64_t>(llvm::PowerOf2Ceil(Run), provenAlignment(A)),
        A.Width);
  }

  /// The samples show how the lanes are aligned, but not a run-time offset.
  int64_t provenAlignment(const Access &A) {
    int64_t Alignment = MaxAccessBytes;
    for (const auto &[Atoms, Factor] : Math.expand(A.Address).terms())
      if (!Atoms.empty() && llvm::all_of(Atoms, [&](unsigned Id) {
            const Value *V = Math.atom(Id);
            return V->is(Op::Argument) || V->is(Op::Load) ||
                   V->is(Op::BlockDim);
          }))
        Alignment = std::gcd(Alignment, Factor % MaxAccessBytes);
    return Alignment;
  }

  /// From the start of the array.
  WarpRequest requestOf(const Access &A, Warp &In) const {
    WarpRequest Request;
    Request.Width = A.Width;
    const uint64_t Start = In.evaluate(Array.Address).Values[0];
    for (const auto &[Lane, At] :
         llvm::enumerate(In.evaluate(A.Address).Values))
      Request.Offsets.push_back(
          In.active(A.At.Guard) >> Lane & 1 ? (At - Start) & INT32_MAX : -1);
    return Request;
  }

  /// Widens \p Request up to \p Width, as far as its lanes are aligned alike.
  static WarpRequest widened(WarpRequest Request, int64_t Width) {
    const int64_t Any = *llvm::max_element(Request.Offsets);
    while (Width > Request.Width &&
           llvm::any_of(Request.Offsets, [&](int64_t At) {
             return At >= 0 && (At - Any) % Width;
           }))
      Width /= 2;
    for (int64_t &At : Request.Offsets)
      At -= At >= 0 ? At % Width : 0;
    Request.Width = Width;
    return Request;
  }

  std::optional<BankConflict> measure(const Access &A) {
    std::optional<BankConflict> Mildest;
    if (!llvm::isPowerOf2_64(A.Width) || A.Width > MaxAccessBytes) {
      AllChecked = false;
      return Mildest;
    }
    for (Warp *In : Sample.making(A)) {
      if (!Sample.spreadIsCertain(A, *In)) {
        Mildest.reset();
        break;
      }
      const WarpRequest Plain = requestOf(A, *In);
      Checked.emplace_back(Plain, joinedWidth(A));
      const WarpRequest Request = widened(Plain, Checked.back().second);
      if (const Wavefronts Cost = countWavefronts(Request);
          !Mildest || Cost.ways() < Mildest->Cost.ways())
        Mildest = {&A, Sample.Config, Request, Cost};
    }
    if (Mildest)
      Mildest->ByFewThreads = Sample.fewThreadsReach(A.At);
    AllChecked &= Mildest.has_value();
    return Mildest;
  }

  /// The worst conflict with \p Pad more bytes in each row; nothing if some
  /// access gets slower or loses its alignment.
  std::optional<unsigned> waysWithPadding(int64_t Row, int64_t Pad) const {
    unsigned Worst = 1;
    for (const auto &[Plain, Width] : Checked) {
      WarpRequest Moved = Plain;
      for (int64_t &At : Moved.Offsets)
        At += At >= 0 ? At / Row * Pad : 0;
      const Wavefronts Before = countWavefronts(widened(Plain, Width));
      // A padding that breaks up a joined access makes several of it.
      const WarpRequest Joined = widened(
          Moved, Pad % Width ? std::max(Plain.Width, Pad & -Pad) : Width);
      const Wavefronts After = countWavefronts(Joined);
      if (Pad % Plain.Width || After.ways() > Before.ways())
        return std::nullopt;
      Worst = std::max(Worst, After.ways());
    }
    return Worst;
  }

  void findPadding(BankConflict &C, unsigned MinWays) const {
    const clang::ASTContext &Context = Array.Variable->getASTContext();
    const clang::ArrayType *Rows =
        Context.getAsArrayType(Array.Variable->getType());
    if (!AllChecked || !Rows || Rows->getElementType()->isIncompleteType())
      return;
    while (const clang::ArrayType *Inner =
               Context.getAsArrayType(Rows->getElementType()))
      Rows = Inner;
    const bool Flat = Rows == Context.getAsArrayType(Array.Variable->getType());
    const std::vector<int64_t> &At = C.Request.Offsets;
    const int64_t Row =
        Flat ? (At[0] >= 0 && At[1] >= 0 ? std::abs(At[1] - At[0]) : 0)
             : Context.getTypeSizeInChars(Rows).getQuantity();
    const int64_t Element =
        Array.Lost && Flat
            ? C.MemOp->Width
            : Context.getTypeSizeInChars(Rows->getElementType()).getQuantity();
    if (Row <= Element || !Element || Row % Element)
      return;
    unsigned Best = MinWays;
    for (int64_t Pad = Element;
         Pad <= std::max<int64_t>(Element, 32) && Best > 1; Pad += Element)
      if (const std::optional<unsigned> Ways = waysWithPadding(Row, Pad);
          Ways && *Ways < Best) {
        C.PaddedWays = Best = *Ways;
        C.RowBytes = Row;
        C.PadBytes = Pad;
        C.ElementBytes = Element;
      }
  }

  const Object &Array;
  llvm::ArrayRef<const Access *> Accesses;
  WarpSample &Sample;
  Algebra &Math;
  std::map<Family, std::set<int64_t>> Neighbours;
  /// Every request that was sampled, and how wide it could be made.
  std::vector<std::pair<WarpRequest, int64_t>> Checked;
  bool AllChecked = true;
};

} // namespace

std::vector<BankConflict> findBankConflicts(const KernelModel &Model,
                                            unsigned MinWays) {
  llvm::MapVector<const Object *, std::vector<const Access *>> Arrays;
  for (const Access &A : Model.Accesses)
    if (A.isIn(Space::Shared) && Model.isLive(A))
      Arrays[A.Target].push_back(&A);
  if (Arrays.empty())
    return {};

  std::vector<BankConflict> Result;
  Algebra Math(Model);
  for (const Configuration &Config : configurations(Model)) {
    WarpSample Sample(Config);
    for (const auto &[Array, Accesses] : Arrays)
      llvm::append_range(
          Result, ArrayStudy(*Array, Accesses, Sample, Math).run(MinWays));
  }
  llvm::sort(Result, [](const BankConflict &A, const BankConflict &B) {
    return std::tuple(B.Cost.ways(), A.MemOp, A.Config.Block) <
           std::tuple(A.Cost.ways(), B.MemOp, B.Config.Block);
  });
  return Result;
}

} // namespace warplint
