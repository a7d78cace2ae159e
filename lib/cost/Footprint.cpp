#include "cost/Footprint.h"
#include "llvm/ADT/STLExtras.h"
#include <cmath>

namespace warplint {

double footprint(llvm::SmallVector<Extent, 12> Extents, double Width,
                 double Granule) {
  llvm::erase_if(Extents,
                 [](const Extent &E) { return E.Stride == 0 || E.Count <= 1; });
  llvm::sort(Extents, [](const Extent &A, const Extent &B) {
    return std::tie(A.StrideAssumed, A.Stride, A.Count) <
           std::tie(B.StrideAssumed, B.Stride, B.Count);
  });
  // The pattern so far is Rows rows, each of Count runs of Run bytes that lie
  // Stride apart. An extent lengthens the run, lengthens the row, or starts a
  // new level. Certain is the innermost length without the assumed counts.
  double Run = Width, Certain = Width, Stride = 0, Count = 1, Rows = 1;
  for (const Extent &E : Extents) {
    const double Steps = E.Count - 1, CertainSteps = E.CountAssumed ? 1 : Steps;
    if (Stride == 0 && !E.StrideAssumed && E.Stride < Certain + Granule) {
      Run += E.Stride * Steps;
      Certain += E.Stride * CertainSteps;
    } else if (Stride > 0 && E.Stride >= Stride &&
               E.Stride <= Stride * Certain &&
               std::fmod(E.Stride, Stride) < Run) {
      Count += E.Stride / Stride * Steps;
      Certain += E.Stride / Stride * CertainSteps;
    } else {
      Rows *= std::exchange(Count, E.Count);
      Stride = E.Stride;
      Certain = CertainSteps + 1;
    }
  }
  return Rows * Count * std::ceil(Run / Granule) * Granule;
}

} // namespace warplint
