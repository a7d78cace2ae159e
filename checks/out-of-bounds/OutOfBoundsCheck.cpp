#include "engine/KernelCheck.h"
#include "engine/WitnessWording.h"
#include "model/Source.h"
#include "prove/BlockEvaluator.h"

namespace warplint {
namespace {

class OutOfBoundsCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  bool needsWitnesses() const override { return true; }

  void checkWitnesses(const KernelModel &, const Witnesses &Seen) override {
    for (const Overrun &O : Seen.Overruns)
      if (O.Target->Variable || !O.Target->Name.empty())
        report(describe(O));
  }

  static std::string blockName(const BlockSetup &In) {
    return In.Index == Launch::Shape{0, 0, 0}          ? ""
           : In.Index[0] && In.Index[1] && In.Index[2] ? " of the last block"
                                                       : " of a later block";
  }

  static Warning describe(const Overrun &O) {
    const Access &A = *O.By.Makes;
    const clang::VarDecl *Variable = O.Target->Variable;
    const bool Dynamic = isDynamicShared(*O.Target);
    Warning W = warningBetween(A.At, A.At);
    W.Subject = Variable ? Variable->getNameAsString() : O.Target->Name;
    W.Identity = Variable ? declaredAt(*Variable) : W.Location;
    W.Message =
        formatv("{0}{1} {2} {3} at offset {4:N} of '{5}', {6} {7}",
                threadName(O, O.By.Thread), blockName(O.In), verbFor(A),
                counted(A.Bytes, "byte"), O.Offset.value_or(0), W.Subject,
                Dynamic ? "for which the launch gives" : "which has",
                counted(O.Extent, "byte"));
    if (outermostLocation(A.At) != W.Location)
      W.note(outermostLocation(A.At),
             "the kernel gets there through this call");
    if (Variable && Variable->getType()->isArrayType() && !Dynamic)
      W.note(declaredAt(*Variable), "that is " + wordName(O));
    noteBlock(W, O);
    if (O.Rests == Trust::Size)
      W.guess("the array has a share for each thread, so all may get here");
    W.note(W.Location,
           Dynamic ? "pass the launch the size in bytes, or correct the index"
                   : "correct the index or its guard, or enlarge the array");
    return W;
  }
};

} // namespace

WARPLINT_DEFINE_CHECK(OutOfBoundsCheck)

} // namespace warplint
