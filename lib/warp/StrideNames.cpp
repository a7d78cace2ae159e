#include "warp/StrideNames.h"
#include "clang/AST/Decl.h"

namespace warplint {

void nameIndices(StridedAccess &S, const KernelModel &Model, Warp &In) {
  bool AcrossBlocks = false;
  walk(S.MemOp->Address, [&](const Value *V) {
    AcrossBlocks |= V->is(Op::BlockIdx);
    if (llvm::is_contained(S.Config.UnitStrides, V))
      S.UnitName = Model.Names.lookup(V).Text;
    return !V->is(Op::Load) && (!V->is(Op::Phi) || V->step());
  });
  // The thread's index is the name nearest the access that counts lanes.
  walk(S.MemOp->Address, [&](const Value *V) {
    const auto Known = Model.Names.find(V);
    const InlinedCall *Body = S.MemOp->At.In->Body;
    // What a launcher or a view calls it means nothing to the user.
    llvm::StringRef Name;
    if (Known != Model.Names.end() &&
        (!Body || (Known->second.Variable &&
                   Known->second.Variable->getDeclContext() == Body->Function)))
      Name = Known->second.Text;
    const Lanes &L = In.evaluate(V);
    if (S.ThreadName.empty() && L.Known &&
        applyOperator(Op::Sub, L.Values[1], L.Values[0]) == 1)
      S.ThreadName =
          V->is(Op::ThreadIdx) && Name.empty() && !AcrossBlocks && !Body
              ? std::string("threadIdx.") + "xyz"[V->Imm]
              : Name.str();
    if (S.ElementName.empty() && V->is(Op::Phi) && V->InLoop == S.Walk &&
        L.uniform())
      S.ElementName = Name;
    return !V->is(Op::Load) && !V->is(Op::AfterLoop) &&
           (!V->is(Op::Phi) || V->step());
  });
}

} // namespace warplint
