// Every lane of a warp runs what one thread ran, and so takes the same
// branches. The lanes part only in the rows' loops, whose trips they take in
// turn, and at the stores outside those, which the first lane makes:
//
//   for (int j = lane; j < n; j += 32) sum += in[row * n + j];
//   sum += __shfl_xor_sync(...);
//   if (lane == 0) out[row] = sum;
//
// Where rows may be short, a quarter of a warp does that. The quarters may take
// different branches, so each names only its own lanes in a shuffle or a wait.

#include "checks/non-interleaved-buffer/WarpPerRow.h"
#include "ast/SourceQueries.h"
#include "checks/non-interleaved-buffer/Rows.h"
#include "checks/non-interleaved-buffer/WarpNumbers.h"
#include "model/Source.h"
#include "rewrite/CountedLoop.h"
#include "rewrite/ThreadIndices.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {
namespace {

/// The lanes that share a row.
struct Team {
  unsigned Size = WarpSize;

  bool isWarp() const { return Size == WarpSize; }
  std::string mask() const {
    return isWarp() ? "0xffffffff"
                    : llvm::formatv("{0:x}u << (threadIdx.x & {1})",
                                    (1U << Size) - 1, WarpSize - Size)
                          .str();
  }
  std::string wait() const {
    return "__syncwarp(" + (isWarp() ? "" : mask()) + ");";
  }
  /// A step down would leave a part of a warp.
  std::string shuffle(StringRef Value, StringRef Offset, bool InAll) const {
    return llvm::formatv("__shfl_{0}_sync({1}, {2}, {3})",
                         InAll || !isWarp() ? "xor" : "down", mask(), Value,
                         Offset);
  }
};

/// With \p InAll, every lane gets the totals; otherwise only the first.
std::vector<std::string> joinLanes(const CountedLoop &Counted,
                                   const Team &Lanes, bool InAll,
                                   StringRef Offset, Editor &Edits) {
  std::vector<std::string> Lines;
  if (Counted.totals().empty())
    return Lines;
  Lines.push_back(llvm::formatv("for (int {0} = {1}; {0} > 0; {0} /= 2) {{",
                                Offset, Lanes.Size / 2));
  auto Shuffled = [&](StringRef Name) {
    return Lanes.shuffle(Name, Offset, InAll);
  };
  auto Declare = [&](const VarDecl &Own) {
    std::string Other =
        Edits.freshName("other_" + Own.getNameAsString(), Counted.node());
    Lines.push_back("\tconst auto " + Other + " = " + Shuffled(Own.getName()) +
                    ";");
    return Other;
  };
  for (const Total &T : Counted.totals()) {
    const std::string Name = T.name();
    if (T.Function.empty()) {
      Lines.push_back(llvm::formatv("\t{0} += {1};", Name, Shuffled(Name)));
    } else if (!T.compares()) {
      Lines.push_back(llvm::formatv("\t{0} = {1}({0}, {2});", Name, T.Function,
                                    Shuffled(Name)));
    } else if (const std::string Other = Declare(*T.Variable); !T.Position) {
      llvm::append_values(
          Lines, llvm::formatv("\tif ({0} {1} {2})", Other, T.Function, Name),
          llvm::formatv("\t\t{0} = {1};", Name, Other));
    } else {
      // Of equal values, the loop kept the first.
      const std::string Place = Declare(*T.Position);
      const StringRef Own = T.Position->getName();
      llvm::append_values(
          Lines,
          llvm::formatv("\tif ({0} {1} {2} || ({0} == {2} && {3} < {4})) {{",
                        Other, T.Function, Name, Place, Own),
          llvm::formatv("\t\t{0} = {1};", Name, Other),
          llvm::formatv("\t\t{0} = {1};", Own, Place), "\t}");
    }
  }
  Lines.emplace_back("}");
  return Lines;
}

/// \p Lines, which hold so many \p Statements, under an `if`.
std::vector<std::string> under(const std::string &Condition,
                               ArrayRef<std::string> Lines, size_t Statements) {
  if (!Statements)
    return {};
  std::vector<std::string> Result = {"if (" + Condition +
                                     (Statements > 1 ? ") {" : ")")};
  llvm::transform(Lines, std::back_inserter(Result), deeper);
  if (Statements > 1)
    Result.emplace_back("}");
  return Result;
}

bool writesMemory(const Access &A) {
  return !A.isLoad() && !A.isIn(Space::Local);
}

class WarpPerRow {
public:
  WarpPerRow(ArrayRef<const Loop *> Walks, const KernelModel &Model,
             UseClassifier &Uses)
      : Walks(Walks), Model(Model), Uses(Uses), Context(Uses.Code.Context),
        Body(*Model.Kernel->getBody()),
        Parents(Uses.Code.parents(*Model.Kernel)), Edits(Uses.Code),
        Holds(Edits.Holds), Lane(Edits.freshName("lane", Body)),
        Offset(Edits.freshName("offset", Body)) {}

  SharedRepair run(unsigned Wanted) {
    requireNoLaneWork(Model, Holds);
    for (const Loop *Walk : Walks)
      Holds.require(!Walk->At.In->Caller, innermostLocation(Walk->At),
                    "this loop is in a callee");
    if (!Holds.refusal())
      Lanes.Size = numberByWarp(Model, Wanted, Uses, Edits);
    for (const Access &A : Model.Accesses)
      if (!A.isIn(Space::Local) && !Holds.refusal())
        sort(A);
    if (!Holds.refusal())
      write();
    return Edits.finishKernel(Holds.refusal() || Lanes.isWarp()
                                  ? "give each row a warp"
                                  : "give each row a quarter of a warp");
  }

private:
  /// Statements of one block that write memory outside the walks.
  struct Stores {
    const Stmt *First = nullptr, *Last = nullptr;
    unsigned Begin = 0, End = 0;
  };

  const Loop *walkOf(const Point &P) const {
    const auto *It =
        llvm::find_if(Walks, [&](const Loop *L) { return L->contains(P); });
    return It == Walks.end() ? nullptr : *It;
  }

  /// The kernel's own statement that \p P is part of, or its condition.
  const Stmt *statementOf(const Point &P) const {
    const Stmt *Node = P.Node;
    for (const InlinedCall *In = P.In; In->Caller; In = In->Caller)
      Node = In->Call;
    return outermostExpr(Node, Parents);
  }

  void sort(const Access &A) {
    const SourceLocation At = innermostLocation(A.At);
    Holds.require(!A.isIn(Space::Shared), At,
                  "the block's threads work together");
    if (walkOf(A.At))
      return;
    for (const Loop *L = A.At.InLoop; L && !A.isIn(Space::Constant);
         L = L->At.InLoop)
      Holds.require(
          !isLongEnoughForWarp(*L) ||
              llvm::any_of(Walks, [&](auto *W) { return L->contains(W->At); }),
          At, "one lane would be left with this loop");
    if (!writesMemory(A))
      return;
    const Stmt *Line = statementOf(A.At);
    if (!Holds.require(A.Target && Line && isa<Expr>(Line) &&
                           isStatement(*Line, Parents),
                       At, "every lane would write this"))
      return;
    if (Lone.empty() || (Lone.back().Last != Line &&
                         Lone.back().Last != statementBefore(*Line, Parents)))
      Lone.push_back({Line, Line, A.At.Order});
    LoneLines.insert(Line);
    Lone.back().Last = Line;
    Lone.back().End = A.At.Order + 1;
  }

  /// Whether the other lanes can return after the last walk.
  bool storesComeLast() const {
    const Loop &Last = *Walks.back();
    const Stmt *Block = Parents.getParent(Last.At.Node);
    if (isa<AttributedStmt>(Block))
      Block = Parents.getParent(Block);
    return !Last.At.InLoop && isa<CompoundStmt>(Block) &&
           llvm::all_of(Lone, [&](const Stores &S) {
             return S.Begin >= Last.End &&
                    isWithin(S.First->getBeginLoc(), *Block, Context);
           });
  }

  /// Whether the lanes must wait before and after the code from \p Begin to \p
  /// End, which not all of them run alike.
  std::pair<bool, bool> waitsAround(unsigned Begin, unsigned End, bool IsWalk) {
    llvm::SmallPtrSet<const Object *, 2> Written;
    bool Repeats = false;
    for (const Access &A : between(Model.Accesses, Begin, End))
      if (writesMemory(A)) {
        Written.insert(A.Target);
        Repeats |= (IsWalk ? walkOf(A.At)->At : A.At).InLoop != nullptr;
      }
    if (Written.empty())
      return {};
    bool Before = false, After = IsWalk && Repeats;
    for (const Access &A : Model.Accesses) {
      if (A.Target && !Written.contains(A.Target)) {
        if (A.isIn(Space::Global))
          Holds.assume("different buffers do not overlap");
        continue;
      }
      // The first lane's own accesses stay in order.
      const bool IsOwn = Begin <= A.At.Order && A.At.Order < End;
      if (IsOwn || (!IsWalk && isLone(A.At)))
        continue;
      // Code that writes the buffer has its own wait.
      const Loop *Other = walkOf(A.At);
      Before |=
          (Repeats || A.At.Order < Begin) && A.isLoad() &&
          !(Other &&
            llvm::any_of(within(Model.Accesses, *Other), [&](const Access &B) {
              return writesMemory(B) && B.Target == A.Target;
            }));
      After |= Repeats || A.At.Order >= End;
    }
    return {Before, After};
  }

  bool isLone(const Point &P) const {
    return LoneLines.contains(statementOf(P));
  }

  void deal(const Loop &Walk, std::vector<std::string> Before, bool EndsLanes) {
    CountedLoop Counted(Walk, Model, Uses, Edits, CountedLoop::Takers::Lanes);
    if (Holds.refusal())
      return;
    Counted.deal(Lane, std::to_string(Lanes.Size));
    // Rows of 4 took three times as long.
    if (!Walk.ExactTrips && Lanes.isWarp())
      Holds.assume("most rows have 16 elements or more, or it may be slower");
    std::vector<std::string> Resets;
    for (const Total &T : Counted.totals())
      if (T.HasStart)
        Resets.push_back(T.name() + " = 0;");
    llvm::append_range(Before, under(Lane + " != 0", Resets, Resets.size()));
    const auto [WaitsBefore, WaitsAfter] =
        waitsAround(Walk.At.Order, Walk.End, /*IsWalk=*/true);
    if (WaitsBefore)
      Before.push_back(Lanes.wait());
    std::vector<std::string> After =
        joinLanes(Counted, Lanes, !EndsLanes, Offset, Edits);
    // The other lanes may still read what the first is about to write.
    if (WaitsAfter || (EndsLanes && After.empty()))
      After.push_back(Lanes.wait());
    if (EndsLanes)
      llvm::append_values(After, "if (" + Lane + " != 0)", "\treturn;");
    Edits.surround(Counted.node(), Before, After, Parents);
  }

  void leaveToFirstLane(const Stores &S) {
    const SourceRange Tokens{S.First->getBeginLoc(), S.Last->getEndLoc()};
    const auto [WaitsBefore, WaitsAfter] =
        waitsAround(S.Begin, S.End, /*IsWalk=*/false);
    std::vector<std::string> Lines;
    if (WaitsBefore)
      Lines.push_back(Lanes.wait());
    llvm::append_range(Lines, under(Lane + " == 0", Edits.copyLines(Tokens),
                                    S.First == S.Last ? 1 : 2));
    if (WaitsAfter)
      Lines.push_back(Lanes.wait());
    if (standsInBlock(*S.First, Parents))
      Edits.replaceByLines(Tokens, Lines);
    else
      Edits.replaceByBlock(*S.First, Lines, Parents);
  }

  void write() {
    const bool Returns = storesComeLast();
    std::vector<std::string> Declared = {"const int " + Lane +
                                         " = threadIdx.x % " +
                                         std::to_string(Lanes.Size) + ";"};
    if (!Returns || Walks.size() > 1)
      Edits.addLinesAtStart(cast<CompoundStmt>(Body),
                            std::exchange(Declared, {}));
    for (const Loop *Walk : Walks)
      deal(*Walk, Declared, Returns && !Lone.empty() && Walk == Walks.back());
    if (Returns)
      return;
    for (const Assignment &A : Model.Assignments)
      Holds.require(A.Target->Scope->Caller || !A.Target->Variable ||
                        !isLone(A.At),
                    innermostLocation(A.At),
                    "every lane needs this, and only one may store");
    for (const Stores &S : Lone)
      leaveToFirstLane(S);
  }

  const ArrayRef<const Loop *> Walks;
  const KernelModel &Model;
  UseClassifier &Uses;
  const ASTContext &Context;
  const Stmt &Body;
  const ParentMap &Parents;
  Editor Edits;
  Proof &Holds;
  const std::string Lane, Offset;
  Team Lanes;
  std::vector<Stores> Lone;
  llvm::SmallPtrSet<const Stmt *, 4> LoneLines;
};

} // namespace

SharedRepair giveRowsWarps(ArrayRef<const Loop *> Walks, unsigned Lanes,
                           const KernelModel &Model, UseClassifier &Uses) {
  return WarpPerRow(Walks, Model, Uses).run(Lanes);
}

} // namespace warplint
