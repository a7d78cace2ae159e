#include "warp/Joining.h"
#include "warp/AlignedRuns.h"
#include "clang/AST/Expr.h"
#include <numeric>

namespace warplint {

static bool isInWiderRecord(const Access &A) {
  const auto *Node = clang::dyn_cast_or_null<clang::Expr>(A.At.Node);
  // nvcc loads each __half by itself.
  const bool LoadsHalf =
      A.isLoad() && A.Bytes == 2 &&
      (A.At.In->InLibrary || (Node && Node->getType()->isRecordType()));
  return A.isIn(Space::Global) && A.RecordAlignment > A.Width && A.Width > 0 &&
         !LoadsHalf;
}

Joining::Joining(const KernelModel &Model) : Model(Model), Math(Model) {
  for (const Work &W : Model.Works)
    if (clang::isa_and_nonnull<clang::AsmStmt>(W.At.Node) &&
        Model.isLive(W.Result))
      Assembly.push_back(W.At.Order);
  for (const Access &A : Model.Accesses)
    if ((A.isIn(Space::Shared) || isInWiderRecord(A)) && Model.isLive(A))
      Neighbours[familyOf(A)].insert(fixedPart(A));
}

static Joining makeJoining(const KernelModel &Model) { return Joining(Model); }

Joining &joiningOf(const KernelModel &Model) {
  return Model.analysis<makeJoining>();
}

/// nvcc does not join the elements that a loop takes from a member array.
int64_t Joining::widthInRecord(const Access &A) {
  return widestPiece(A, fixedPart(A), Neighbours[familyOf(A)],
                     std::min(A.RecordAlignment, MaxAccessBytes));
}

Lanes alignedDown(Lanes Addresses, int64_t Width) {
  for (int64_t &At : Addresses.Values)
    At &= -Width;
  return Addresses;
}

int64_t Joining::fixedPart(const Access &A) {
  return Math.expand(A.Address).constantTerm();
}

Joining::Family Joining::familyOf(const Access &A) {
  auto Terms = Math.expand(A.Address).terms();
  if (fixedPart(A))
    Terms.erase(Terms.begin());
  // Only ptxas, which joins those to shared memory, sees through inline PTX.
  const size_t Stretch =
      A.isIn(Space::Shared)
          ? 0
          : llvm::lower_bound(Assembly, A.At.Order) - Assembly.begin();
  return {A.isLoad(), Stretch, A.At.InLoop, A.At.Guard, std::move(Terms)};
}

int64_t Joining::widthOf(const Access &A) {
  if (A.Volatile || A.Kind == AccessKind::Atomic)
    return A.Width;
  if (!A.isIn(Space::Shared))
    return std::max(isInWiderRecord(A) ? widthInRecord(A) : A.Width,
                    hintedWidth(A, Model));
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
      std::min<int64_t>(llvm::PowerOf2Ceil(Run), provenAlignment(A)), A.Width);
}

/// The samples show how the lanes are aligned, but not a run-time offset.
int64_t Joining::provenAlignment(const Access &A) {
  int64_t Alignment = MaxAccessBytes;
  for (const auto &[Atoms, Factor] : Math.expand(A.Address).terms())
    if (!Atoms.empty() && llvm::all_of(Atoms, [&](unsigned Id) {
          const Value *V = Math.atom(Id);
          return V->is(Op::Argument) || V->is(Op::Load) || V->is(Op::BlockDim);
        }))
      Alignment = std::gcd(Alignment, Factor % MaxAccessBytes);
  return Alignment;
}

WarpRequest sharedRequest(const Access &A, Warp &In) {
  WarpRequest Request;
  Request.Width = A.Width;
  const uint64_t Start = In.evaluate(A.Target->Address).Values[0];
  for (const auto &[Lane, At] : llvm::enumerate(In.evaluate(A.Address).Values))
    Request.Offsets.push_back(
        In.active(A.At.Guard) >> Lane & 1 ? (At - Start) & INT32_MAX : -1);
  return Request;
}

WarpRequest widened(WarpRequest Request, int64_t Width) {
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

} // namespace warplint
