#include "checks/shared-bank-conflict/BankConflicts.h"
#include "nvcc/NvccErrors.h"
#include "warp/Joining.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/MapVector.h"

namespace warplint {
namespace {

/// Looks at the accesses to one shared array, under one launch.
class ArrayStudy {
public:
  ArrayStudy(const Object &Array, llvm::ArrayRef<const Access *> Accesses,
             WarpSample &Sample, Joining &Joined, int64_t Room)
      : Array(Array), Accesses(Accesses), Sample(Sample), Joined(Joined),
        Room(Room) {}

  std::vector<BankConflict> run(unsigned MinWays) {
    std::vector<BankConflict> Found;
    for (const Access *A : Accesses)
      if (std::optional<BankConflict> C = measure(*A);
          C && C->Cost.ways() >= MinWays)
        Found.push_back(std::move(*C));
    if (Found.empty())
      return Found;
    const std::optional<Layout> Better = findLayout(Found.front(), MinWays);
    for (BankConflict &C : Found)
      C.Better = Better;
    return Found;
  }

private:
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
      const WarpRequest Plain = sharedRequest(A, *In);
      Checked.emplace_back(Plain, Joined.widthOf(A));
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

  /// The worst conflict after \p Move, which keeps pieces of \p Kept bytes
  /// whole; nothing if some access gets slower or loses its alignment.
  std::optional<unsigned> waysAfter(llvm::function_ref<int64_t(int64_t)> Move,
                                    int64_t Kept) const {
    unsigned Worst = 1;
    for (const auto &[Plain, Width] : Checked) {
      WarpRequest Moved = Plain;
      for (int64_t &At : Moved.Offsets)
        At = At >= 0 ? Move(At) : At;
      const Wavefronts Before = countWavefronts(widened(Plain, Width));
      // A joined access that is broken up becomes several.
      const Wavefronts After = countWavefronts(widened(
          Moved, std::clamp(Kept, Plain.Width, std::max(Width, Plain.Width))));
      if (Kept < Plain.Width || After.ways() > Before.ways())
        return std::nullopt;
      Worst = std::max(Worst, After.ways());
    }
    return Worst;
  }

  std::optional<Layout> findPadding(int64_t Row, int64_t Element,
                                    unsigned Best) const {
    std::optional<Layout> Result;
    if (Row <= Element || Row % Element)
      return Result;
    const int64_t Rows =
        Array.Variable->hasExternalStorage() ? 0 : Array.Whole.Bytes / Row;
    for (int64_t Pad = Element; Pad <= std::max<int64_t>(Element, 32) &&
                                Best > 1 && Rows * Pad <= Room;
         Pad += Element)
      if (const std::optional<unsigned> Ways = waysAfter(
              [&](int64_t At) { return At + At / Row * Pad; }, Pad & -Pad);
          Ways && *Ways < Best) {
        Best = *Ways;
        Result = Layout{Best, Row / Element, Pad / Element};
      }
    return Result;
  }

  /// It only reorders each round of the banks, so the array must be whole
  /// rounds.
  std::optional<Layout> findSwizzle(int64_t Element, unsigned Best) const {
    constexpr int64_t Round = WarpSize * BankBytes, MaxRow = Round * WarpSize;
    std::optional<Layout> Result;
    if (!llvm::isPowerOf2_64(Element) || Array.Whole.Bytes % Round)
      return Result;
    for (int64_t Unit = std::max<int64_t>(Element, BankBytes);
         Unit <= MaxAccessBytes; Unit *= 2)
      for (int64_t Row = Round; Row <= MaxRow && Best > 1; Row *= 2)
        if (const std::optional<unsigned> Ways = waysAfter(
                [&](int64_t At) { return At ^ (At / Row * Unit % Round); },
                Unit);
            Ways && *Ways < Best) {
          Best = *Ways;
          Result = Layout{Best, Row / Element, 0, Round / Unit, Unit / Element};
        }
    return Result;
  }

  std::optional<Layout> findLayout(const BankConflict &C,
                                   unsigned MinWays) const {
    const clang::ASTContext &Context = Array.Variable->getASTContext();
    const clang::ArrayType *Rows =
        Context.getAsArrayType(Array.Variable->getType());
    if (!AllChecked || !Rows || Rows->getElementType()->isIncompleteType())
      return std::nullopt;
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
    if (!Element)
      return std::nullopt;
    const std::optional<Layout> Padded = findPadding(Row, Element, MinWays);
    return Padded ? Padded : findSwizzle(Element, MinWays);
  }

  const Object &Array;
  llvm::ArrayRef<const Access *> Accesses;
  WarpSample &Sample;
  Joining &Joined;
  /// The static shared memory that the kernel has left.
  int64_t Room;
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
  Joining &Joined = joiningOf(Model);
  const int64_t Room =
      MaxStaticSharedBytes - staticSharedBytes(sharedVariables(Model));
  for (WarpSample &Sample : samplesOf(Model))
    for (const auto &[Array, Accesses] : Arrays)
      llvm::append_range(
          Result,
          ArrayStudy(*Array, Accesses, Sample, Joined, Room).run(MinWays));
  llvm::sort(Result, [](const BankConflict &A, const BankConflict &B) {
    return std::tuple(B.Cost.ways(), A.MemOp, A.Config.Block) <
           std::tuple(A.Cost.ways(), B.MemOp, B.Config.Block);
  });
  return Result;
}

} // namespace warplint
