#include "checks/non-interleaved-buffer/VectorLoop.h"
#include "ast/SourceQueries.h"
#include "model/Algebra.h"
#include "model/Atomics.h"
#include "model/Source.h"
#include "rewrite/Editor.h"
#include "rewrite/LoopHeader.h"
#include "rewrite/LoopVariables.h"
#include "rewrite/OtherBuilds.h"
#include "warp/Strides.h"
#include "warp/Unrolled.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/TypeLoc.h"
#include "llvm/Support/FormatVariadic.h"
#include <numeric>
#include <set>

using namespace clang;

namespace warplint {
namespace {

/// Nobody wants two copies of a longer body.
constexpr size_t MaxCopiedLines = 16;
/// Of a template's element type, whose size is not known.
constexpr int64_t TemplateElements = 4;

constexpr llvm::StringLiteral NoOverlap = "the loop's buffers do not overlap";

class VectorLoop {
public:
  VectorLoop(const Loop &Walk, const KernelModel &Model, UseClassifier &Uses)
      : Walk(Walk), Model(Model), Uses(Uses), Context(Uses.Code.Context),
        Edits(Uses.Code), Holds(Edits.Holds) {}

  SharedRepair run() {
    if (const std::optional<LoopHeader> Found = headerOf(Walk, Uses, Holds)) {
      Header = *Found;
      prove();
    }
    if (!Holds.refusal())
      write();
    return Edits.finish("walk the row in vectors");
  }

private:
  struct Row {
    const ArraySubscriptExpr *Element = nullptr;
    const Object *Buffer = nullptr;
    const Value *Address = nullptr;
    QualType Pointee;
    bool IsRead = false, IsWritten = false;
    /// The variable that holds a vector of it.
    std::string Pack = {};
  };

  void prove() {
    const SourceLocation At = Header.For->getBeginLoc();
    LoopVariables Fixed(Walk, Model, Uses, Holds);
    Holds.require(
        Header.Test->getOpcode() == BO_LT &&
            (!Header.Step || Edits.text(Header.Step->getSourceRange()) == "1"),
        At, "this loop does not count by one to below a bound");
    requireFixed(*Header.Test->getRHS(), Fixed);
    forEachNode(*Header.For->getBody(), [&](const Stmt &S) {
      if (const auto *Line = dyn_cast<DeclStmt>(&S))
        for (const Decl *D : Line->decls())
          Holds.require(isa<VarDecl>(D) && cast<VarDecl>(D)->hasLocalStorage(),
                        D->getLocation(), "there would be two of this");
    });
    for (const Effect &E : within(Model.Effects, Walk))
      Holds.require(isAtomic(E.At, Model), innermostLocation(E.At),
                    "this depends on which lanes make a trip together");
    for (const StridedAccess &S : stridesOf(Model))
      if (S.Walk == &Walk && S.Is == StridedAccess::Shape::Slice &&
          S.MemOp->At.InLoop == &Walk && !Holds.refusal())
        addRow(*S.MemOp, Fixed);
    Holds.require(!Rows.empty(), At, "its accesses are in an inner loop");
    Holds.require(
        integerConstant(*Header.First, Context).value_or(0) % Elements == 0, At,
        "this loop starts in the middle of a vector");
    for (Row &R : Rows)
      proveApart(R);
    assumeNoOverflow(*Header.Counter, Holds);
  }

  /// The edit evaluates \p E once for several trips.
  void requireFixed(const Expr &E, LoopVariables &Fixed) {
    Fixed.requireInvariant(E);
    const bool Writes = llvm::any_of(within(Model.Accesses, Walk),
                                     [](auto &A) { return !A.isLoad(); });
    forEachNode(E, [&](const Stmt &S) {
      const VarDecl *Variable = variableIn(S);
      const auto *Member = dyn_cast<MemberExpr>(&S);
      const auto *Unary = dyn_cast<UnaryOperator>(&S);
      Holds.require(!Writes ||
                        !(isa<ArraySubscriptExpr>(S) ||
                          (Member && Member->isArrow()) ||
                          (Unary && Unary->getOpcode() == UO_Deref) ||
                          (Variable && Variable->getType()->isReferenceType())),
                    S.getBeginLoc(), "the loop may change what this reads");
    });
  }

  /// Proves that \p Index is the counter plus what the loop leaves alone.
  void requireUnitStep(const Expr &Index, LoopVariables &Fixed) {
    if (variableIn(Index) == Header.Counter)
      return;
    const auto *Sum = dyn_cast<BinaryOperator>(Index.IgnoreParenImpCasts());
    if (!Holds.require(Sum && Sum->isAdditiveOp(), Index.getBeginLoc(),
                       "this index is not the counter plus a start"))
      return;
    const bool IsRight = Sum->getOpcode() == BO_Add &&
                         !usesOf(*Header.Counter, *Sum->getRHS()).empty();
    requireFixed(*(IsRight ? Sum->getLHS() : Sum->getRHS()), Fixed);
    requireUnitStep(*(IsRight ? Sum->getRHS() : Sum->getLHS()), Fixed);
  }

  /// The subscript that \p A reads or writes, if it is the loop's own.
  const ArraySubscriptExpr *elementOf(const Access &A) const {
    const Stmt *Node = A.At.Node;
    for (const InlinedCall *In = A.At.In; In != Walk.At.In; In = In->Caller)
      Node = In->Call;
    if (const auto *Assign = dyn_cast<BinaryOperator>(Node))
      Node = Assign->getLHS();
    if (const auto *E = dyn_cast<Expr>(Node))
      Node = E->IgnoreParenImpCasts();
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(Node))
      return A.At.In == Walk.At.In ? Element : nullptr;
    // An element that is a class is the operand of a member or a call.
    const VarDecl *Pointer = parameterNamed(A.Target->Name, *Model.Kernel);
    SmallVector<const DeclRefExpr *> Names;
    if (Pointer && Walk.At.In->Function == Model.Kernel)
      Names = usesOf(*Pointer, *Node);
    return Names.size() != 1
               ? nullptr
               : dyn_cast_or_null<ArraySubscriptExpr>(
                     Uses.Code.parents(*Model.Kernel)
                         .getParentIgnoreParenImpCasts(
                             const_cast<DeclRefExpr *>(Names[0])));
  }

  Row *rowOf(const Stmt *Element) {
    const auto It = llvm::find_if(Rows, [&](const Row &R) {
      return isa_and_nonnull<ArraySubscriptExpr>(Element) &&
             shapeOf(*R.Element, Context) == shapeOf(*Element, Context);
    });
    return It == Rows.end() ? nullptr : &*It;
  }

  /// A test of the counter, or of what no trip changes, may keep \p A in
  /// bounds.
  bool isSkippedByData(const Access &A) const {
    bool ByData = A.isLoad() && !Walk.TestsLast;
    for (const Value *G = A.At.Guard;
         ByData && G->outerGuard() != Walk.At.Guard; G = G->outerGuard()) {
      walk(G->condition(), [&](const Value *V) {
        ByData &= V->InLoop != &Walk;
        return !V->is(Op::Load) && V->Id > Walk.Counter->Id;
      });
      for (const Value *Test : conjuncts(G->condition()))
        ByData &= variesIn(Test, Walk);
    }
    return ByData;
  }

  void addRow(const Access &A, LoopVariables &Fixed) {
    const SourceLocation At = innermostLocation(A.At);
    const ArraySubscriptExpr *Element = elementOf(A);
    const VarDecl *Pointer =
        Element ? variableIn(*Element->getBase()) : nullptr;
    if (rowOf(Element) ||
        !Holds.require(Pointer &&
                           (isOnEveryTrip(A.At, Walk) || isSkippedByData(A)),
                       At, "this is no subscript of a pointer on every trip"))
      return;
    if (!isOnEveryTrip(A.At, Walk))
      Holds.assume("the elements that a trip skips can be read too");
    requireFixed(*Element->getBase(), Fixed);
    requireUnitStep(*Element->getIdx(), Fixed);
    const QualType Pointee = writtenPointee(*Pointer, At, Uses.Code, Holds);
    const QualType T = Element->getType();
    const int64_t Bytes = Context.getTypeSizeInChars(T).getQuantity();
    if (!Holds.require(llvm::isPowerOf2_64(Bytes) && Bytes < MaxAccessBytes &&
                           !T.isVolatileQualified() && !T->isPointerType(),
                       At, "its elements do not make a plain vector"))
      return;
    Rows.push_back({Element, A.Target, A.Address, Pointee});
    Elements =
        std::min(Elements, Pointee->isDependentType() ? TemplateElements
                                                      : MaxAccessBytes / Bytes);
  }

  /// The row is loaded some trips early, and stored some trips late.
  void proveApart(Row &R) {
    const ArrayRef<Access> All = within(Model.Accesses, Walk);
    auto IsOwn = [&](const Access &A) {
      return A.Target == R.Buffer && A.Kind != AccessKind::Atomic &&
             rowOf(elementOf(A)) == &R;
    };
    const Access *First = nullptr;
    bool IsFilled = false;
    for (const Access &A : llvm::make_filter_range(All, IsOwn)) {
      First = First ? First : &A;
      (A.isLoad() ? R.IsRead : R.IsWritten) = true;
      IsFilled |=
          !A.isLoad() && isOnEveryTrip(A.At, Walk) &&
          A.Bytes ==
              Context.getTypeSizeInChars(R.Element->getType()).getQuantity();
    }
    Holds.require(IsFilled || !R.IsWritten, R.Element->getBeginLoc(),
                  "not every trip writes all of this");
    for (const Access &A : All) {
      // Its other callers may pass other pointers.
      if (Walk.At.In->Caller && !A.isLoad())
        Holds.assume(NoOverlap);
      if (IsOwn(A) || (A.isLoad() && !R.IsWritten) ||
          (A.Target && !A.isIn(Space::Global)))
        continue;
      if (Holds.require(A.Target && A.Target != R.Buffer,
                        innermostLocation(A.At),
                        "this may touch the row in another way") &&
          mayAlias(*First, A, Walk.At.Order))
        Holds.assume(NoOverlap);
    }
  }

  std::string alignmentOf(const Row &R) const {
    return R.Pointee->isDependentType()
               ? llvm::formatv("{0} * alignof({1})", Elements,
                               R.Pointee.getUnqualifiedType().getAsString())
                     .str()
               : llvm::itostr(
                     Elements *
                     Context.getTypeSizeInChars(R.Pointee).getQuantity());
  }

  /// Whether the loop can name \p V, as a parameter that keeps its value.
  bool isSteadyParameter(const Value *V) {
    const FunctionDecl &In = *Walk.At.In->Function;
    const VarDecl *Own = Model.Names.lookup(V).Variable;
    if (!isa_and_nonnull<ParmVarDecl>(Own) || Own->getDeclContext() != &In ||
        !Own->getType()->isIntegerType())
      return false;
    bool IsHidden = false;
    forEachNode(*In.getBody(), [&](const Stmt &S) {
      if (const auto *Line = dyn_cast<DeclStmt>(&S))
        IsHidden |= llvm::any_of(Line->decls(), [&](const Decl *D) {
          return isa<NamedDecl>(D) &&
                 cast<NamedDecl>(D)->getDeclName() == Own->getDeclName();
        });
    });
    return !IsHidden &&
           llvm::all_of(usesOf(*Own, *In.getBody()),
                        [&](const DeclRefExpr *Name) {
                          return Uses.classify(*Name, In) == Use::Read;
                        });
  }

  /// The tests that all rows start alike, where parameters give their length. A
  /// warp in which only some are aligned would run both loops. No launch is
  /// asked, as one text serves them all.
  void addStrideTests(const Row &R, std::set<std::string> &Tests) {
    Algebra Math(Model);
    const int64_t Bytes =
        Context.getTypeSizeInChars(R.Element->getType()).getQuantity();
    for (const auto &[Atoms, Scale] : Math.expand(R.Address).terms()) {
      std::vector<std::string> Factors;
      size_t OfThread = 0;
      for (const unsigned Id : Atoms)
        if (const Value *V = Math.atom(Id);
            Model.variation(V) == Variation::Thread)
          ++OfThread;
        else if (isSteadyParameter(V))
          Factors.push_back(Model.Names.lookup(V).Text);
      const int64_t Multiple = Elements / std::gcd(Elements, Scale / Bytes);
      if (OfThread != 1 || Factors.empty() ||
          Factors.size() + 1 != Atoms.size() || Multiple == 1)
        continue;
      if (Factors.size() > 1)
        Factors[0] = "static_cast<size_t>(" + Factors[0] + ")";
      Tests.insert(llvm::formatv("{0} % {1} == 0", llvm::join(Factors, " * "),
                                 Multiple));
    }
  }

  std::string addressOf(const Row &R, const std::string &Next) {
    return "&" + Edits.copy(R.Element->getSourceRange(),
                            {{usesOf(*Header.Counter, *R.Element)[0], Next}});
  }

  /// The loop's statements, on the packs' elements.
  std::vector<std::string> body(const std::string &Next,
                                const std::string &Part, StringRef Type) {
    const Stmt &Body = *Header.For->getBody();
    std::vector<std::pair<const Expr *, std::string>> Replaced;
    forEachNode(Body, [&](const Stmt &S) {
      const Row *R = rowOf(&S);
      if (!R)
        return;
      Holds.require(Uses.classify(cast<Expr>(S), *Walk.At.In->Function)
                            .value_or(Use::Address) <=
                        (R->IsWritten ? Use::Write : Use::Read),
                    S.getBeginLoc(),
                    "the address of this element is passed on");
      Replaced.emplace_back(cast<Expr>(&S), R->Pack + ".at[" + Part + "]");
    });
    std::vector<std::string> Lines = Edits.copyLines(Body, Replaced);
    Holds.require(Lines.size() <= MaxCopiedLines, Header.For->getBeginLoc(),
                  "its body is too long to have twice");
    if (usesOf(*Header.Counter, Body).size() > Replaced.size())
      Lines.insert(Lines.begin(),
                   llvm::formatv("const {0} {1} = {2} + {3};", Type,
                                 Header.Counter->getName(), Next, Part));
    return Lines;
  }

  void write() {
    const ForStmt &For = *Header.For;
    const VarDecl &Counter = *Header.Counter;
    const std::string
        Next = Edits.freshName(Counter.getName().str() + "_next", For),
        Part = Edits.freshName("part", For),
        Type = Edits.copy(
            Counter.getTypeSourceInfo()->getTypeLoc().getSourceRange()),
        Bound = Edits.operand(*Header.Test->getRHS(), /*InSum=*/true);
    std::vector<std::string> Lines = {
        Type + " " + Next + " = " + Edits.copy(Header.First->getSourceRange()) +
            ";",
        "if (" + Next + " < " + Bound + " &&"};
    std::set<std::string> Tests;
    for (const Row &R : Rows)
      addStrideTests(R, Tests);
    for (const std::string &Test : Tests)
      Lines.back() += " " + Test + " &&";
    std::vector<std::string> Structs, Loads, Stores;
    llvm::StringMap<std::string> Packs;
    for (Row &R : Rows) {
      const std::string Address = addressOf(R, Next), Bytes = alignmentOf(R),
                        Element = R.Pointee.getUnqualifiedType().getAsString(
                            Context.getPrintingPolicy());
      Lines.push_back(llvm::formatv(
          "    reinterpret_cast<size_t>({0}) % {1} == 0{2}", Address,
          R.Pointee->isDependentType() ? "(" + Bytes + ")" : Bytes,
          &R == &Rows.back() ? ") {" : " &&"));
      std::string &Pack = Packs[Element];
      if (Pack.empty()) {
        Pack = Edits.freshName("Pack", For);
        llvm::append_values(
            Structs, llvm::formatv("\tstruct alignas({0}) {1} {{", Bytes, Pack),
            llvm::formatv("\t\t{0} at[{1}];", Element, Elements), "\t};");
      }
      R.Pack = Edits.freshName(
          variableIn(*R.Element->getBase())->getNameAsString() + "_pack", For);
      Loads.push_back(llvm::formatv(
          "\t\t{0} {1}{2};", Pack, R.Pack,
          R.IsRead ? llvm::formatv(" = *reinterpret_cast<const {0} *>({1})",
                                   Pack, Address)
                         .str()
                   : ""));
      if (R.IsWritten)
        Stores.push_back(llvm::formatv(
            "\t\t*reinterpret_cast<{0} *>({1}) = {2};", Pack, Address, R.Pack));
    }
    llvm::append_range(Lines, Structs);
    Lines.push_back(llvm::formatv("\tfor (; {0} + {1} <= {2}; {0} += {1}) {{",
                                  Next, Elements, Bound));
    llvm::append_range(Lines, Loads);
    llvm::append_values(
        Lines, "#pragma unroll",
        llvm::formatv("\t\tfor (int {0} = 0; {0} < {1}; ++{0}) {{", Part,
                      Elements));
    for (const std::string &Line : body(Next, Part, Type))
      Lines.push_back(deeper(deeper(deeper(Line))));
    Lines.emplace_back("\t\t}");
    llvm::append_range(Lines, Stores);
    llvm::append_values(Lines, "\t}", "}");
    Edits.surround(For, Lines, {}, Uses.Code.parents(*Walk.At.In->Function));
    Edits.replace(Header.First->getSourceRange(), Next);
  }

  const Loop &Walk;
  const KernelModel &Model;
  UseClassifier &Uses;
  const ASTContext &Context;
  Editor Edits;
  Proof &Holds;
  LoopHeader Header;
  std::vector<Row> Rows;
  /// Of each row, in one vector.
  int64_t Elements = MaxAccessBytes;
};

} // namespace

SharedRepair walkInVectors(const Loop &Walk, const KernelModel &Model,
                           UseClassifier &Uses) {
  return VectorLoop(Walk, Model, Uses).run();
}

} // namespace warplint
