#include "model/Printer.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

using llvm::formatv;

/// Values share their operands, so the text of one can be exponentially long.
constexpr unsigned MaxDepth = 6, MaxLength = 400, MaxConditions = 8;

StringRef nameOf(Space S) {
  static constexpr std::array Names = {"local", "shared", "global", "constant"};
  return Names[static_cast<size_t>(S)];
}

StringRef nameOf(AccessKind Kind) {
  static constexpr std::array Names = {"load", "store", "atomic"};
  return Names[static_cast<size_t>(Kind)];
}

StringRef nameOf(Variation V) {
  static constexpr std::array Names = {"constant",
                                       "the same for the grid",
                                       "the same for a block",
                                       "the same for a warp",
                                       "per thread",
                                       "of unknown variation"};
  return Names[static_cast<size_t>(V)];
}

std::string nameOf(const Object &O) {
  const std::string Name = O.Variable ? O.Variable->getNameAsString() : O.Name;
  return Name.empty() ? "(unnamed)" : Name;
}

static StringRef symbolOf(Op Kind) {
  static constexpr std::array Symbols = {"+",  "-", "*",  "/", "%",   "<<",
                                         ">>", "&", "|",  "^", "min", "max",
                                         "==", "<", "&&", "||"};
  return Symbols[static_cast<size_t>(Kind) - static_cast<size_t>(Op::Add)];
}

/// The \p Text of \p V, in parentheses if it needs them beside an operator.
static std::string enclosed(const Value *V, const std::string &Text) {
  const bool Infix = V->is(Op::Select) || (V->is(Op::Phi) && V->step()) ||
                     (V->isBinary() && !V->is(Op::Min) && !V->is(Op::Max));
  return Infix && StringRef(Text).contains(' ') ? "(" + Text + ")" : Text;
}

Printer::Printer(const KernelModel &Model) : Model(Model), Math(Model) {
  for (const auto &[I, L] : llvm::enumerate(Model.Loops))
    Numbers[L] = I + 1;
}

std::string Printer::loop(const Loop &L) const {
  return "L" + std::to_string(Numbers.lookup(&L));
}

std::string Printer::place(SourceLocation At) const {
  const SourceManager &Sources =
      Model.Kernel->getASTContext().getSourceManager();
  const PresumedLoc Where = Sources.getPresumedLoc(Sources.getFileLoc(At),
                                                   /*UseLineDirectives=*/false);
  if (Where.isInvalid())
    return "?";
  return formatv("{0}:{1}:{2}", llvm::sys::path::filename(Where.getFilename()),
                 Where.getLine(), Where.getColumn());
}

std::string Printer::value(const Value *V) {
  return sum(Math.expand(V), false);
}

std::string Printer::offset(const Access &A) {
  return sum(Math.expand(A.Address), true);
}

std::string Printer::guard(const Point &P) {
  llvm::SmallPtrSet<const Value *, 8> LoopTests;
  for (const Loop *L = P.InLoop; L; L = L->At.InLoop)
    walk(L->Continues, [&](const Value *V) {
      LoopTests.insert(V);
      return V->is(Op::LogicalAnd);
    });
  SmallVector<std::string> Parts;
  const Value *G = P.Guard;
  for (; G && Parts.size() < MaxConditions; G = G->outerGuard())
    if (!LoopTests.contains(G->condition()))
      Parts.push_back(value(G->condition()));
  if (G)
    Parts.emplace_back("...");
  return llvm::join(llvm::reverse(Parts), " and ");
}

std::string Printer::sum(const Polynomial &P, bool WithoutPointer) {
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (Depth > MaxDepth && !P.constant())
    return "...";
  SmallVector<std::string> Terms;
  size_t Length = 0;
  for (const auto &[Atoms, Factor] : P.terms()) {
    const Value *Only =
        Atoms.size() == 1 && Factor == 1 ? Math.atom(Atoms[0]) : nullptr;
    if (WithoutPointer && Only && Only->Base &&
        (Only->isLeaf() || Only->is(Op::Load)))
      continue;
    if (Length > MaxLength) {
      Terms.emplace_back("...");
      break;
    }
    SmallVector<std::string> Parts;
    if (Factor != 1 || Atoms.empty())
      Parts.push_back(std::to_string(Factor));
    for (const unsigned Id : Atoms)
      Parts.push_back(Only && P.terms().size() == 1
                          ? atom(Only)
                          : enclosed(Math.atom(Id), atom(Math.atom(Id))));
    Length += Terms.emplace_back(llvm::join(Parts, " * ")).size();
  }
  // The constant sorts first, and reads better last.
  if (!Terms.empty() && P.terms().begin()->first.empty())
    std::rotate(Terms.begin(), Terms.begin() + 1, Terms.end());
  std::string Text;
  for (StringRef Term : Terms) {
    if (!Text.empty())
      Text += Term.consume_front("-") ? " - " : " + ";
    Text += Term;
  }
  return Text.empty() ? "0" : Text;
}

std::string Printer::factor(const Value *V) { return enclosed(V, value(V)); }

std::string Printer::atom(const Value *V) {
  const std::string Name = Model.Names.lookup(V).Text;
  switch (V->Kind) {
  case Op::ThreadIdx:
    return formatv("threadIdx.{0}", "xyz"[V->Imm]);
  case Op::BlockIdx:
    return formatv("blockIdx.{0}", "xyz"[V->Imm]);
  case Op::BlockDim:
    return formatv("blockDim.{0}", "xyz"[V->Imm]);
  case Op::GridDim:
    return formatv("gridDim.{0}", "xyz"[V->Imm]);
  case Op::LaneId:
    return "laneid";
  case Op::Address:
    return nameOf(*V->Base->Owner);
  case Op::Counter:
    return loop(*V->InLoop);
  case Op::Min:
  case Op::Max:
    return formatv("{0}({1}, {2})", symbolOf(V->Kind), value(V->lhs()),
                   value(V->rhs()));
  case Op::Not:
    return "!" + factor(V->operand());
  case Op::Select:
    return factor(V->condition()) + " ? " + value(V->ifTrue()) + " : " +
           value(V->ifFalse());
  case Op::Phi:
    return (Name.empty() ? "carried" : Name) + "@" + loop(*V->InLoop);
  case Op::AfterLoop:
    return formatv("after({0}, {1})", loop(*V->InLoop), value(V->operand()));
  case Op::Load:
    return "load(" + value(V->address()) + ")";
  case Op::Element:
    return "element(" + value(V->address()) + ")";
  case Op::Undefined:
    return "undefined";
  default:
    break;
  }
  if (V->isBinary())
    return formatv("{0} {1} {2}", factor(V->lhs()), symbolOf(V->Kind),
                   factor(V->rhs()));
  return !Name.empty() ? Name : V->is(Op::Opaque) ? "unknown" : "computed";
}

} // namespace warplint
