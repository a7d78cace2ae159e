#include "engine/WitnessWording.h"
#include "ast/TypeLayout.h"
#include "model/Source.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace warplint {

static size_t axesOf(const BlockSetup &In) {
  return In.Block[2] > 1 ? 3 : In.Block[1] > 1 ? 2 : 1;
}

static std::string joinAxes(size_t Axes, StringRef Between,
                            llvm::function_ref<int64_t(size_t)> Of) {
  Arguments Parts;
  for (size_t Axis = 0; Axis < Axes; ++Axis)
    Parts.push_back(std::to_string(Of(Axis)));
  return llvm::join(Parts, Between);
}

std::string threadName(const Witness &Seen, int64_t Thread) {
  const size_t Axes = axesOf(Seen.In);
  const std::string Index = joinAxes(
      Axes, ", ", [&](size_t Axis) { return Seen.In.indexOf(Thread, Axis); });
  return "thread " + (Axes > 1 ? "(" + Index + ")" : Index);
}

std::string wordName(const Witness &Seen) {
  const Object &O = *Seen.Target;
  const VarDecl *Variable = O.Variable;
  std::string Name =
      Variable ? "'" + Variable->getNameAsString() + "'" : "'" + O.Name + "'";
  if (!Variable || !Variable->getType()->isArrayType())
    return Name;
  if (!Seen.Offset)
    return "an element of " + Name;
  const ASTContext &Context = Variable->getASTContext();
  const int64_t Bytes =
      std::max<int64_t>(TypeLayout(Context).sizeOf(
                            Context.getBaseElementType(Variable->getType())),
                        1);
  return formatv("{0} {1} of {2}", Bytes == 1 ? "byte" : "element",
                 llvm::divideFloorSigned(*Seen.Offset, Bytes), Name);
}

StringRef verbFor(const Access &A) {
  return A.isLoad()                    ? "reads"
         : A.Kind == AccessKind::Store ? "writes"
                                       : "updates";
}

/// \p At as it stands in the innermost call that has \p Other too.
static Point seenFromBoth(Point At, const Point &Other) {
  auto Encloses = [&](const InlinedCall *Outer) {
    const InlinedCall *In = Other.In;
    while (In && In != Outer)
      In = In->Caller;
    return In;
  };
  while (At.In->Caller && (At.In->InLibrary || !Encloses(At.In))) {
    At.Node = At.In->Call;
    At.In = At.In->Caller;
  }
  return At;
}

Warning warningBetween(const Point &Here, const Point &There) {
  const Point At = seenFromBoth(Here, There);
  Warning W;
  W.Function = At.In->Function;
  W.Location = W.Identity = innermostLocation(At);
  W.Sites = {W.Location};
  return W;
}

void noteBetween(Warning &W, const Point &At, const Point &Other,
                 std::string Text) {
  W.note(innermostLocation(seenFromBoth(At, Other)), std::move(Text));
}

void noteInside(Warning &W, const Point &At, const Point &Other,
                std::string Text) {
  if (innermostLocation(At) != innermostLocation(seenFromBoth(At, Other)))
    W.note(innermostLocation(At), std::move(Text));
}

void noteBlock(Warning &W, const Witness &Seen) {
  const BlockSetup &In = Seen.In;
  const std::string Shape =
      joinAxes(axesOf(In), " x ", [&](size_t Axis) { return In.Block[Axis]; });
  if (In.IsGuessed)
    W.guess("no launch shows the size of its blocks; this is in one of " +
            Shape + " threads");
  else if (In.Location.isValid())
    W.note(In.Location, "it is launched here, in blocks of " + Shape +
                            (In.threads() == 1 ? " thread" : " threads"));
}

} // namespace warplint
