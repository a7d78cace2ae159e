#include "checks/global-accumulator/DeferAtomics.h"
#include "rewrite/AtomicCall.h"
#include "clang/AST/Decl.h"

using namespace clang;

namespace warplint {

namespace {

constexpr llvm::StringLiteral Description =
    "accumulate in a local variable, and make one atomic";

struct LinesAround {
  std::vector<std::string> Before, After;
};

void defer(const Access &Add, const Loop &Around, const KernelModel &Model,
           UseClassifier &Uses, Editor &Edits, LinesAround &Lines) {
  AtomicCall Atomic(*Add.At.Node, *Add.At.In, isAtomicAdd, Uses, Edits);
  if (Edits.Holds.refusal())
    return;
  std::string Stem = Add.Target->Name + "_sum";
  std::replace_if(Stem.begin(), Stem.end(), std::not_fn(llvm::isAlnum), '_');
  Lines.Before.push_back(Atomic.deferPast(Around, Add, Model, Stem));
  // A thread that has added nothing may have no element.
  llvm::append_values(Lines.After, "if (" + Atomic.Term + " != 0)",
                      "\t" + Atomic.text());
}

/// Why \p Add cannot leave \p Around.
MaybeObstacle obstacleTo(const Access &Add, const Loop &Around,
                         const KernelModel &Model, UseClassifier &Uses) {
  Editor Trial(Uses.Code);
  LinesAround Lines;
  defer(Add, Around, Model, Uses, Trial, Lines);
  if (!Trial.Holds.refusal())
    Trial.surround(*Around.At.Node, Lines.Before, Lines.After,
                   Uses.Code.parents(*Add.At.In->Function));
  return Trial.Holds.refusal();
}

} // namespace

SharedRepair deferAtomics(ArrayRef<const Access *> Adds,
                          const KernelModel &Model, UseClassifier &Uses) {
  Editor Edits(Uses.Code);
  auto InnerFirst = [](const Loop *A, const Loop *B) {
    return A->End < B->End;
  };
  std::map<const Loop *, LinesAround, decltype(InnerFirst)> Loops(InnerFirst);
  Proof First;
  for (const Access *Add : Adds) {
    const Loop *Outermost = nullptr;
    for (const Loop *L = Add->At.InLoop; L; L = L->At.InLoop) {
      const MaybeObstacle Found = obstacleTo(*Add, *L, Model, Uses);
      First.requireNo(Found);
      if (Found)
        break;
      Outermost = L;
    }
    if (Outermost)
      defer(*Add, *Outermost, Model, Uses, Edits, Loops[Outermost]);
  }
  if (Loops.empty())
    Edits.Holds.add(First);
  for (const auto &[L, Lines] : Loops)
    Edits.surround(*L->At.Node, Lines.Before, Lines.After,
                   Uses.Code.parents(*L->At.In->Function));
  return Edits.finish(Description);
}

} // namespace warplint
