#include "engine/BlockSetups.h"
#include "ast/SourceQueries.h"
#include "host/LaunchContext.h"
#include "prove/BugSearch.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace warplint {

constexpr size_t MaxSetups = 6, MaxSetupsOfOneShape = 2;
constexpr int64_t SmallGuessedBlock = 64, LargeGuessedBlock = 256;

/// The sides that CUB's block-wide classes are instantiated for, or that an
/// assertion demands.
static Launch::Shape demandedBlock(const KernelModel &Model) {
  Launch::Shape Sides;
  for (const InlinedCall &Call : Model.Calls) {
    const auto *Class =
        dyn_cast<ClassTemplateSpecializationDecl>(Call.Function->getParent());
    if (!Class || !Call.InLibrary || !Call.Caller || Call.Caller->InLibrary)
      continue;
    for (const auto &[Parameter, Argument] :
         llvm::zip(*Class->getSpecializedTemplate()->getTemplateParameters(),
                   Class->getTemplateArgs().asArray()))
      if (StringRef Name = Parameter->getName();
          (Name.consume_front("BLOCK_DIM_") ||
           Name.consume_front("BlockDim")) &&
          Name.size() == 1 && StringRef("XYZ").contains(Name) &&
          Argument.getKind() == TemplateArgument::Integral)
        Sides[Name.front() - 'X'] = Argument.getAsIntegral().getExtValue();
  }
  for (const Sync &S : Model.Syncs)
    if (S.Kind == SyncKind::Trap && S.At.Guard &&
        S.At.Guard->condition()->is(Op::Not))
      for (const Value *Test : conjuncts(S.At.Guard->condition()->operand()))
        if (Test->is(Op::Equal))
          for (const auto &[Side, Size] : {std::pair(Test->lhs(), Test->rhs()),
                                           {Test->rhs(), Test->lhs()}})
            if (Side->is(Op::BlockDim) && Size->is(Op::Constant))
              Sides[Side->Imm] = Size->Imm;
  return Sides;
}

namespace {

struct Candidate {
  BlockSetup Setup;
  const Launch *From = nullptr;
  /// The axes whose size matters, and is not known.
  SmallVector<size_t, 3> Open;

  /// The launch that is known best comes first.
  auto rank() const {
    return std::make_tuple(Open.size(),
                           -static_cast<int64_t>(Setup.Arguments.size()),
                           Setup.Block, Setup.Arguments, Setup.Grid, From);
  }
};

} // namespace

static Candidate candidateFor(const Launch &L, const Launch::Shape &Demanded,
                              const KernelModel &Model) {
  Candidate C;
  C.From = &L;
  C.Setup.Grid = L.Grid;
  C.Setup.Arguments = L.Arguments;
  C.Setup.Location = L.Location;
  for (const size_t Axis : {0, 1, 2})
    if (const auto Side = L.Block[Axis] ? L.Block[Axis] : Demanded[Axis];
        Side > 0 && Side <= MaxBlockThreads)
      C.Setup.Block[Axis] = Side.value_or(1);
    else if (Model.UsesThreadAxis[Axis])
      C.Open.push_back(Axis);
  // A kernel with rows of threads that shuffle has a warp in each.
  if (C.Open == SmallVector<size_t, 3>{0, 1} && Model.MaxThreads &&
      hasSync(Model.Syncs, SyncKind::Lanes)) {
    C.Setup.Block[0] = WarpSize;
    C.Open = {1};
  }
  return C;
}

static std::vector<BlockSetup> guesses(const Candidate &C,
                                       const KernelModel &Model) {
  std::vector<BlockSetup> Result;
  // A kernel in which only warps wait may well be made for one.
  const int64_t Most = !hasSync(Model.Syncs, SyncKind::Block) &&
                               (hasSync(Model.Syncs, SyncKind::Warp) ||
                                hasSync(Model.Syncs, SyncKind::Lanes))
                           ? WarpSize
                           : Model.MaxThreads.value_or(LargeGuessedBlock);
  for (const int64_t Threads : {std::min(SmallGuessedBlock, Most), Most}) {
    BlockSetup Guess = C.Setup;
    Guess.IsGuessed = true;
    Guess.Block[C.Open.front()] = Threads / C.Setup.threads();
    if (Guess.threads() > 0 &&
        (Result.empty() || Result.front().Block != Guess.Block))
      Result.push_back(std::move(Guess));
  }
  return Result;
}

std::vector<BlockSetup> blockSetups(const KernelModel &Model,
                                    HostValues &Values, const ParseLog &Log) {
  const Launch::Shape Demanded = demandedBlock(Model);
  const Launch Unseen;
  std::vector<Candidate> All;
  for (const Launch &L :
       Model.Launches.empty() ? ArrayRef(Unseen) : ArrayRef(Model.Launches))
    All.push_back(candidateFor(L, Demanded, Model));
  llvm::sort(All, [](const Candidate &A, const Candidate &B) {
    return A.rank() < B.rank();
  });

  std::vector<BlockSetup> Result;
  for (Candidate &C : All) {
    BlockSetup &Own = C.Setup;
    if (C.Open.size() > Result.empty() || Result.size() == MaxSetups)
      break;
    const size_t Alike = llvm::count_if(
        Result, [&](const BlockSetup &S) { return S.Block == Own.Block; });
    if (Alike == MaxSetupsOfOneShape || C.From->Unreachable ||
        Own.threads() > Model.MaxThreads.value_or(MaxBlockThreads))
      continue;
    if (!C.From->Chain.empty()) {
      LaunchContext Host(*C.From, Values);
      if (!Host.mayHappen(Log))
        continue;
      Own.DynamicSharedBytes = Host.sharedBytes();
      Own.Allocations = Host.allocations();
    }
    if (!C.Open.empty())
      return guesses(C, Model);
    if (llvm::none_of(Result, [&](const BlockSetup &S) {
          return std::tie(S.Block, S.Grid, S.Arguments, S.Allocations,
                          S.DynamicSharedBytes) ==
                 std::tie(Own.Block, Own.Grid, Own.Arguments, Own.Allocations,
                          Own.DynamicSharedBytes);
        }))
      Result.push_back(std::move(Own));
  }
  return Result;
}

} // namespace warplint
