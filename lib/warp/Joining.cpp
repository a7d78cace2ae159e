#include "warp/Joining.h"
#include "warp/AlignedRuns.h"
#include "warp/Unrolled.h"
#include <numeric>

namespace warplint {

static bool isInWiderRecord(const Access &A) {
  return A.isIn(Space::Global) && A.RecordAlignment > A.Width && A.Width > 0;
}

Joining::Joining(const KernelModel &Model) : Model(Model), Math(Model) {
  for (const Access &A : Model.Accesses)
    if ((A.isIn(Space::Shared) || isInWiderRecord(A)) && Model.isLive(A))
      Neighbours[familyOf(A)].insert(fixedPart(A));
  findRepeated();
}

static Joining makeJoining(const KernelModel &Model) { return Joining(Model); }

Joining &joiningOf(const KernelModel &Model) {
  return Model.analysis<makeJoining>();
}

void Joining::findRepeated() {
  struct Earlier {
    const Access *By;
    const Point *At;
  };
  std::map<Polynomial::TermList, std::map<int64_t, Earlier>> Held;
  // The Order of the last write or other effect, which may change any buffer,
  // and of the last that may change one behind a __restrict__ pointer.
  unsigned Written = 0, Fenced = 0;
  llvm::DenseMap<const Object *, unsigned> Stored;
  const auto *Next = Model.Effects.data(), *End = Next + Model.Effects.size();
  for (const Access &A : Model.Accesses) {
    if (!A.isIn(Space::Global) || !Model.isLive(A))
      continue;
    for (; Next != End && Next->At.Order < A.At.Order; ++Next)
      Fenced = std::max(Fenced, Next->At.Order);
    const Unrolled U(A, Math.expand(A.Address));
    auto &Known = Held[U.Base.terms()];
    auto IsHeld = [&](int64_t Offset) {
      const auto It = Known.find(Offset);
      if (It == Known.end())
        return false;
      const auto [By, At] = It->second;
      const bool Apart = A.Target->Unaliased || A.RestrictedSince < At->Order;
      const Value *Guard = U.At->Guard;
      while (Guard && Guard != At->Guard)
        Guard = Guard->outerGuard();
      return By->At.Order >=
                 std::max(Fenced, Apart ? Stored.lookup(A.Target) : Written) &&
             (Apart || By->At.InLoop == A.At.InLoop) &&
             At->InLoop == U.At->InLoop && Guard == At->Guard &&
             By->Bytes == A.Bytes &&
             (By->At.InLoop != A.At.InLoop || fixedPart(*By) == fixedPart(A));
    };
    if (A.isLoad() && !A.Volatile && llvm::all_of(U.Offsets, IsHeld))
      Repeated.insert(&A);
    else
      for (const int64_t Offset : U.Offsets)
        Known.insert_or_assign(Offset, Earlier{&A, U.At});
    if (!A.isLoad())
      Written = Stored[A.Target] = A.At.Order;
  }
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
  return {A.isLoad(), A.At.InLoop, A.At.Guard, std::move(Terms)};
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
