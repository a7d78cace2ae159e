#include "cost/Spills.h"
#include <numeric>

namespace warplint {

void addSpills(Workload &Counts, const KernelModel &Model) {
  if (!Model.Machine || !Model.Machine->SpillStores)
    return;
  std::vector<double> Sizes, Copies;
  for (const Nest &N : Counts.Nests) {
    Sizes.push_back(N.Work.Issued);
    Copies.push_back(!N.Source
                         ? 1
                         : Copies[N.Parent] *
                               (N.Source->unrolled() ? N.Trips : N.Overlap));
  }
  for (const Stream &R : Counts.Streams)
    Sizes[R.In] += R.Count;
  for (const WideOperation &W : Counts.Wide)
    Sizes[W.In] += W.Count * mixOf(W.Does, true).Issued;
  const double All =
      std::inner_product(Sizes.begin(), Sizes.end(), Copies.begin(), 1.0);
  Counts.SpillBytes = static_cast<double>(
      std::min(Model.Machine->SpillStores, Model.Machine->FrameBytes));
  for (const auto &[In, Size] : llvm::enumerate(Sizes))
    for (const AccessKind Is : {AccessKind::Load, AccessKind::Store}) {
      Stream &R = Counts.Streams.emplace_back();
      R.To = Space::Local;
      R.Kind = Is;
      R.In = In;
      R.Width = RegisterBytes;
      R.Spills = true;
      R.Count = Size / All *
                (Is == AccessKind::Load ? Model.Machine->SpillLoads
                                        : Model.Machine->SpillStores) /
                RegisterBytes;
    }
}

} // namespace warplint
