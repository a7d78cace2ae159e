#include "warp/Joining.h"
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
  llvm::SmallDenseMap<const Value *, const Access *, 16> Held;
  // The Order of the last write or other effect, which may change any buffer.
  unsigned Changed = 0;
  const auto *Next = Model.Effects.data(), *End = Next + Model.Effects.size();
  for (const Access &A : Model.Accesses) {
    if (!A.isIn(Space::Global) || !Model.isLive(A))
      continue;
    for (; Next != End && Next->At.Order < A.At.Order; ++Next)
      Changed = std::max(Changed, Next->At.Order);
    const Access *&Before = Held[A.Address];
    const Value *Guard = A.At.Guard;
    while (Before && Guard && Guard != Before->At.Guard)
      Guard = Guard->outerGuard();
    if (A.isLoad() && !A.Volatile && Before && Before->At.Order >= Changed &&
        Before->At.InLoop == A.At.InLoop && Guard == Before->At.Guard &&
        Before->Bytes == A.Bytes)
      Repeated.insert(&A);
    else
      Before = &A;
    Changed = A.isLoad() ? Changed : A.At.Order;
  }
}

/// A load may fetch a field too many, and a store may not. nvcc does not join
/// the elements that a loop takes from a member array.
int64_t Joining::widthInRecord(const Access &A) {
  const int64_t Most = std::min(A.RecordAlignment, MaxAccessBytes);
  const std::set<int64_t> &Offsets = Neighbours[familyOf(A)];
  int64_t Run = Most;
  for (; Run > A.Width; Run /= 2) {
    const int64_t Piece = fixedPart(A) & -Run;
    const int64_t Used =
        A.Width * std::distance(Offsets.lower_bound(Piece),
                                Offsets.lower_bound(Piece + Run));
    if (A.isLoad() ? Used > Run / 2 : Used == Run)
      break;
  }
  return std::max(Run, A.Width);
}

Lanes alignedDown(Lanes Addresses, int64_t Width) {
  for (int64_t &At : Addresses.Values)
    At &= -Width;
  return Addresses;
}

int64_t Joining::fixedPart(const Access &A) {
  const auto &Terms = Math.expand(A.Address).terms();
  return !Terms.empty() && Terms.begin()->first.empty() ? Terms.begin()->second
                                                        : 0;
}

Joining::Family Joining::familyOf(const Access &A) {
  auto Terms = Math.expand(A.Address).terms();
  Terms.erase(Polynomial::Product());
  return {A.isLoad(), A.At.InLoop, A.At.Guard, std::move(Terms)};
}

int64_t Joining::widthOf(const Access &A) {
  if (A.Volatile || A.Kind == AccessKind::Atomic)
    return A.Width;
  if (!A.isIn(Space::Shared))
    return isInWiderRecord(A) ? widthInRecord(A) : A.Width;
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
