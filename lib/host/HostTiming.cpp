#include "host/HostTiming.h"
#include "ast/SourceQueries.h"
#include "host/HostCalls.h"
#include "model/Limits.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {
namespace {

/// More reads than this in one function are forgotten, oldest first.
constexpr size_t MaxReads = 32;

/// The variables that \p S declares or names, apart from streams.
llvm::SmallPtrSet<const Decl *, 4> variablesIn(const Stmt &S) {
  llvm::SmallPtrSet<const Decl *, 4> Result;
  forEachNode(S, [&](const Stmt &Part) {
    if (const auto *Declarations = dyn_cast<DeclStmt>(&Part))
      Result.insert_range(Declarations->decls());
    else if (const auto *Name = dyn_cast<DeclRefExpr>(&Part);
             Name && isa<VarDecl>(Name->getDecl()) &&
             !isInLibrary(*Name->getDecl()))
      Result.insert(Name->getDecl());
  });
  return Result;
}

/// Whether \p S is a loop on a flag that a kernel may set in mapped memory.
bool polls(const Stmt &S) {
  const Expr *Test = isa<WhileStmt>(S) ? cast<WhileStmt>(S).getCond()
                     : isa<DoStmt>(S)  ? cast<DoStmt>(S).getCond()
                     : isa<ForStmt>(S) ? cast<ForStmt>(S).getCond()
                                       : nullptr;
  if (!isa<WhileStmt, DoStmt, ForStmt>(S))
    return false;
  bool Found = false;
  forEachNode(Test ? *Test : S, [&](const Stmt &Part) {
    const auto *E = dyn_cast<Expr>(&Part);
    const CXXRecordDecl *Class = E && !E->getType().isNull()
                                     ? E->getType()->getAsCXXRecordDecl()
                                     : nullptr;
    Found |= E && (E->getType().isVolatileQualified() ||
                   (Class && Class->getName().starts_with("atomic")));
  });
  return Found;
}

/// One reading of a clock.
struct Read {
  const Stmt *Call = nullptr, *Statement = nullptr;
  /// It is made by a wrapper whose name says that it begins an interval.
  bool Begins = false;
  /// It is made by a wrapper that subtracts an earlier time which it is given.
  bool Ends = false;
  /// The first launch since, if nothing has waited after it.
  const Stmt *Launch = nullptr;
  const FunctionDecl *Kernel = nullptr;
};

} // namespace

class HostTiming::Walker {
public:
  Walker(HostTiming &Owner, const FunctionDecl &Function,
         const CXXRecordDecl *This)
      : Owner(Owner), Function(Function), This(This) {}

  Summary run() {
    if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&Function))
      for (const CXXCtorInitializer *Init : Constructor->inits())
        visit(Init->getInit());
    visit(Function.getBody());
    Result.LeavesRunning = Now.Running && !WaitedBeforeReturn;
    // Few functions time a launch.
    if (!Pairs.empty())
      indexStatements();
    for (const Pair &P : Pairs)
      if (isInterval(P.Start, P.Stop) &&
          !(P.Later.Call &&
            (isInterval(P.Start, P.Later) || isInterval(P.Stop, P.Later))))
        Result.Found.push_back({P.Start.Call, P.Start.Launch, P.Stop.Call,
                                P.Stop.Statement, P.Start.Kernel});
    Result.Found.erase(llvm::unique(Result.Found,
                                    [](const auto &A, const auto &B) {
                                      return A.Stop == B.Stop;
                                    }),
                       Result.Found.end());
    return std::move(Result);
  }

private:
  struct State {
    std::vector<Read> Reads;
    bool Running = false, Reachable = true;
    unsigned Waits = 0;
  };

  struct Pair {
    Read Start, Stop;
    /// A read that follows Stop and an explicit wait at once. Then the time of
    /// the launch itself was wanted too.
    Read Later;
    enum { Fresh, Waited, Closed } Stage = Fresh;
  };

  void visit(const Stmt *S) {
    if (!S || isa<LambdaExpr, UnaryExprOrTypeTraitExpr>(S))
      return;
    const bool Starts = !Statement && isa<Expr, DeclStmt, ReturnStmt>(S);
    const llvm::SaveAndRestore Within(Statement, Starts ? S : Statement);
    if (Starts)
      Statements.push_back(S);

    if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(S)) {
      visit(Default->getExpr());
    } else if (const auto *If = dyn_cast<IfStmt>(S)) {
      visit(If->getInit());
      visit(If->getConditionVariableDeclStmt());
      visit(If->getCond());
      choose(If->getThen(), If->getElse());
    } else if (const auto *Choice = dyn_cast<ConditionalOperator>(S)) {
      visit(Choice->getCond());
      choose(Choice->getTrueExpr(), Choice->getFalseExpr());
    } else if (const auto *Chevrons = dyn_cast<CUDAKernelCallExpr>(S)) {
      llvm::for_each(Chevrons->arguments(), [&](const Expr *E) { visit(E); });
      launch(S, Chevrons->getDirectCallee());
    } else {
      // A label is reached from elsewhere too.
      if (isa<SwitchCase, LabelStmt>(S))
        Now.Reachable = true;
      llvm::for_each(S->children(), [&](const Stmt *Child) { visit(Child); });
      leave(*S);
    }
  }

  /// What \p S itself does, after its parts.
  void leave(const Stmt &S) {
    if (const auto *Call = dyn_cast<CallExpr>(&S)) {
      call(Call->getDirectCallee(), S);
    } else if (const auto *Construct = dyn_cast<CXXConstructExpr>(&S)) {
      call(Construct->getConstructor(), S);
    } else if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(&S)) {
      call(Temporary->getTemporary()->getDestructor(), S);
    } else if (isa<CompoundStmt>(S)) {
      destroyLocals(cast<CompoundStmt>(S));
    } else if (isa<CXXDeleteExpr, RecoveryExpr, AsmStmt, GotoStmt>(S) ||
               polls(S)) {
      wait();
    } else if (isa<ReturnStmt, CXXThrowExpr>(S)) {
      WaitedBeforeReturn |=
          isa<ReturnStmt>(S) && Result.Launches && !Now.Running;
      Now.Reachable = false;
    }
  }

  void destroyLocals(const CompoundStmt &Block) {
    for (const Stmt *S : llvm::reverse(Block.body()))
      if (const auto *Declarations = dyn_cast<DeclStmt>(S))
        for (const Decl *D : Declarations->decls())
          if (const auto *Variable = dyn_cast<VarDecl>(D);
              Variable && Variable->hasLocalStorage())
            if (const auto *Record = Variable->getType()->getAsCXXRecordDecl();
                Record && Record->hasDefinition() &&
                !Record->hasTrivialDestructor()) {
              const llvm::SaveAndRestore Within(Statement, S);
              call(Record->getDestructor(), *S);
            }
  }

  void choose(const Stmt *Then, const Stmt *Else) {
    const State Entry = Now;
    visit(Then);
    State Other = std::exchange(Now, Entry);
    visit(Else);
    if (!Other.Reachable)
      return;
    if (!Now.Reachable) {
      Now = std::move(Other);
      return;
    }
    // An arm that launches after its last wait says what is running.
    const bool Waited = std::max(Now.Waits, Other.Waits) > Entry.Waits;
    if (Waited ? Other.Waits > Now.Waits
               : Other.Running >= Now.Running &&
                     Other.Reads.size() >= Now.Reads.size())
      Now = std::move(Other);
  }

  void call(const FunctionDecl *Callee, const Stmt &S) {
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
    const auto *Call = dyn_cast<CXXMemberCallExpr>(&S);
    const CXXRecordDecl *Class = nullptr;
    if (Method && Call && Method->getParent()->isPolymorphic())
      Class = dynamicClass(*Call->getImplicitObjectArgument(), Function, This);
    if (Method && Method->isVirtual() && !isInLibrary(*Method) &&
        isa<CallExpr>(S)) {
      const auto *Member =
          Call ? dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParens())
               : nullptr;
      if (!Member || !Member->hasQualifier())
        Callee = Class ? Method->getCorrespondingMethodInClass(Class) : nullptr;
    }
    if (!Callee)
      return wait();
    if (Callee->isNoReturn()) {
      Now.Reachable = false;
    } else if (isHostClock(*Callee)) {
      read(S, false, false);
    } else if (isLaunchCall(*Callee)) {
      launch(&S, nullptr);
    } else if (isInLibrary(*Callee) ||
               (Callee->isImplicit() && !Callee->hasBody()) ||
               Callee->getBuiltinID()) {
      const StringRef Name = runtimeName(*Callee);
      if (Name.starts_with("cudaStreamBeginCapture") ||
          Name == "cudaStreamEndCapture")
        Capturing = Name != "cudaStreamEndCapture";
      if (!returnsAtOnce(*Callee, S))
        wait(Name.ends_with("Synchronize"));
    } else {
      apply(Owner.summarize(*Callee, Class), *Callee, S);
    }
  }

  void apply(const Summary &Called, const FunctionDecl &Callee, const Stmt &S) {
    if (Called.ReadsClock && !Called.Launches) {
      if (Called.WaitsBeforeClock)
        wait();
      const std::string Name = StringRef(Callee.getNameAsString()).lower();
      const bool Ends = Called.Subtracts && !Callee.param_empty();
      read(S, Ends,
           isa<CXXConstructorDecl>(Callee) || Name == "tic" ||
               llvm::any_of(ArrayRef<StringRef>{"start", "begin", "reset"},
                            [&](StringRef Part) {
                              return StringRef(Name).contains(Part);
                            }));
    }
    if (Called.Waits)
      wait();
    if (Called.LeavesRunning)
      launch(&S, Called.Kernel);
  }

  MutableArrayRef<Pair> openPairs() {
    while (ClosedPairs < Pairs.size() &&
           Pairs[ClosedPairs].Stage == Pair::Closed)
      ++ClosedPairs;
    return MutableArrayRef(Pairs).drop_front(ClosedPairs);
  }

  void indexStatements() {
    for (const auto &[Position, S] : llvm::enumerate(Statements)) {
      Positions.try_emplace(S, Position);
      for (const Decl *Variable : variablesIn(*S))
        Naming[Variable].push_back(Position);
    }
  }

  /// The first statement from \p From on that names one of \p Variables.
  size_t nextNaming(const llvm::SmallPtrSetImpl<const Decl *> &Variables,
                    size_t From) const {
    size_t Next = Statements.size();
    for (const Decl *Variable : Variables)
      if (const auto List = Naming.find(Variable); List != Naming.end())
        if (const auto It = llvm::lower_bound(List->second, From);
            It != List->second.end())
          Next = std::min(Next, *It);
    return Next;
  }

  void wait(bool Explicit = false) {
    for (Pair &P : openPairs())
      if (P.Stage == Pair::Fresh)
        P.Stage = Explicit ? Pair::Waited : Pair::Closed;
    for (Read &R : Now.Reads)
      R.Launch = nullptr;
    Now.Running = false;
    Now.Waits = ++Waits;
    Result.Waits = true;
  }

  void launch(const Stmt *S, const FunctionDecl *Kernel) {
    if (Capturing)
      return;
    for (Pair &P : openPairs())
      P.Stage = Pair::Closed;
    for (Read &R : Now.Reads)
      if (!R.Launch) {
        R.Launch = S;
        R.Kernel = Kernel;
      }
    Now.Running = Result.Launches = true;
    Result.Kernel = Kernel;
  }

  void read(const Stmt &S, bool Ends, bool Begins) {
    const Read Here{&S, Statement ? Statement : &S, Begins, Ends};
    Result.WaitsBeforeClock |= Result.Waits;
    Result.ReadsClock = true;
    Reading.insert(Here.Statement);
    for (Pair &P : openPairs())
      if (P.Stage == Pair::Waited) {
        P.Later = Here;
        P.Stage = Pair::Closed;
      }
    for (const Read &Earlier : llvm::reverse(Now.Reads))
      if (Earlier.Launch && Now.Reachable)
        Pairs.push_back({Earlier, Here, {}});
    // A variable that is read into again has lost its earlier time.
    const auto Variables = variablesIn(*Here.Statement);
    llvm::erase_if(Now.Reads, [&](const Read &R) {
      return variablesIn(*R.Statement) == Variables;
    });
    if (Now.Reads.size() == MaxReads)
      Now.Reads.erase(Now.Reads.begin());
    const bool Subtracts = Ends || endsInterval(Here);
    Result.Subtracts |= Subtracts;
    if (Begins || !Subtracts)
      Now.Reads.push_back(Here);
  }

  /// As in `total += now() - start`, whose result is no point in time.
  static bool endsInterval(const Read &R) {
    bool Ends = false;
    forEachNode(*R.Statement, [&](const Stmt &Part) {
      const auto *Builtin = dyn_cast<BinaryOperator>(&Part);
      const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(&Part);
      const Expr *Minuend =
          Builtin && Builtin->getOpcode() == BO_Sub ? Builtin->getLHS()
          : Overloaded && Overloaded->getOperator() == OO_Minus
              ? Overloaded->getArg(0)
              : nullptr;
      if (Minuend)
        forEachNode(*Minuend, [&](const Stmt &S) { Ends |= &S == R.Call; });
    });
    return Ends;
  }

  /// Whether the two times are ever compared.
  bool isInterval(const Read &Start, const Read &Stop) const {
    if (Stop.Begins)
      return false;
    const auto First = variablesIn(*Start.Statement),
               Second = variablesIn(*Stop.Statement);
    auto Names = [](const auto &Set, const auto &Any) {
      return llvm::any_of(Any, [&](const Decl *D) { return Set.contains(D); });
    };
    if (First.empty() || Names(Second, First))
      return Start.Begins ||
             (!First.empty() &&
              (Stop.Ends ? Names(variablesIn(*Stop.Call), First)
                         : usesOldTime(*Stop.Statement, First)));
    // Only until either variable is read into again.
    auto Either = First;
    Either.insert_range(Second);
    for (size_t I = Positions.lookup_or(Stop.Statement, Statements.size());
         I < Statements.size() && nextNaming(First, I) < Statements.size();
         I = nextNaming(Either, I + 1)) {
      const Stmt *Later = Statements[I];
      const auto Used = variablesIn(*Later);
      if (Names(Used, First) && Names(Used, Second))
        return true;
      if (Later != Stop.Statement && Reading.contains(Later) &&
          (Names(Used, First) || Names(Used, Second)))
        break;
    }
    return false;
  }

  /// As in `t = now() - t` and `total += now()`, unlike in `t = now()`.
  static bool usesOldTime(const Stmt &S,
                          const llvm::SmallPtrSetImpl<const Decl *> &Holders) {
    bool Subtracts = false;
    forEachNode(S, [&](const Stmt &Part) {
      const auto *Builtin = dyn_cast<BinaryOperator>(&Part);
      const auto *Overloaded = dyn_cast<CXXOperatorCallExpr>(&Part);
      if ((Builtin && (Builtin->getOpcode() == BO_Sub ||
                       Builtin->isCompoundAssignmentOp())) ||
          (Overloaded && Overloaded->getOperator() == OO_Minus))
        Subtracts |= llvm::any_of(variablesIn(Part), [&](const Decl *D) {
          return Holders.contains(D);
        });
    });
    return Subtracts;
  }

  HostTiming &Owner;
  const FunctionDecl &Function;
  const CXXRecordDecl *This;
  Summary Result;
  State Now;
  std::vector<Pair> Pairs;
  size_t ClosedPairs = 0;
  const Stmt *Statement = nullptr;
  std::vector<const Stmt *> Statements;
  llvm::DenseMap<const Stmt *, size_t> Positions;
  /// By variable, the positions of those that name it.
  llvm::DenseMap<const Decl *, std::vector<size_t>> Naming;
  /// Those of them that read a clock.
  llvm::DenseSet<const Stmt *> Reading;
  unsigned Waits = 0;
  bool WaitedBeforeReturn = false;
  /// A launch is then only recorded, and a wait is an error.
  bool Capturing = false;
};

const HostTiming::Summary &HostTiming::summarize(const FunctionDecl &Function,
                                                 const CXXRecordDecl *This) {
  const auto [It, New] =
      Summaries.try_emplace({Function.getCanonicalDecl(), This});
  if (!New)
    return It->second;
  // This is what a recursive call finds, too.
  It->second.Waits = true;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  if (const FunctionDecl *Definition = nullptr; Function.getBody(Definition) &&
                                                Depth < limits::CallDepth &&
                                                !Log.errorIn(*Definition))
    It->second = Walker(*this, *Definition, This).run();
  return It->second;
}

} // namespace warplint
