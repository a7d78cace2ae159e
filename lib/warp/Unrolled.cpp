#include "warp/Unrolled.h"

namespace warplint {

bool isOnEveryTrip(const Point &P, const Loop &L) {
  // The loop's own test is one guard.
  return P.Guard == L.At.Guard ||
         (P.Guard && !L.TestsLast && P.Guard->outerGuard() == L.At.Guard);
}

bool isCopiedOut(const Point &P) {
  const Loop *L = P.InLoop;
  return L && L->unrolled() && L->ExactTrips && isOnEveryTrip(P, *L);
}

Unrolled::Unrolled(const Access &A, const Polynomial &Address)
    : Base(Address + Polynomial(Address.constantTerm(), {}) * -1),
      Offsets{Address.constantTerm()}, At(&A.At), End(A.At.Order) {
  constexpr int64_t MostOffsets = 256;
  while (isCopiedOut(*At)) {
    const Loop &L = *At->InLoop;
    const std::optional<int64_t> Step =
        Base.coefficientOf(*L.Counter).constant();
    const int64_t Count = Offsets.size();
    if (!Step || *L.MaxTrips > MostOffsets / Count)
      break;
    for (int64_t I = Count; I < Count * *L.MaxTrips; ++I)
      Offsets.push_back(*applyOperator(Op::Add, Offsets[I - Count], *Step));
    Base = Base.without(*L.Counter);
    At = &L.At;
    End = L.End;
  }
}

} // namespace warplint
