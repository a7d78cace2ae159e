#include "checks/atomic-contention/Histogram.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "model/Atomics.h"
#include "model/Source.h"
#include "prove/Independence.h"
#include "rewrite/FixedValues.h"
#include "rewrite/LaunchSites.h"
#include "rewrite/OtherBuilds.h"
#include "rewrite/WorkItems.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

namespace {

class Histograms {
public:
  Histograms(const KernelModel &Model, UseClassifier &Uses)
      : Model(Model), Kernel(*Model.Kernel), Uses(Uses), Code(Uses.Code),
        Edits(Code), Holds(Edits.Holds) {}

  SharedRepair run(ArrayRef<const Object *> Tables) {
    WorkItems Items(Model, Uses, Edits);
    for (const Object *Table : Tables)
      if (!Holds.refusal())
        add(*Table);
    Holds.require(SharedBytes <= MaxStaticSharedBytes, Kernel.getLocation(),
                  "the copies would not fit");
    for (const LaunchSite &Site : allLaunchSites(Model, Code, Holds))
      limitGrid(Site);
    if (!Holds.refusal()) {
      Before.emplace_back("__syncthreads();");
      Items.loopBetween(Before, After);
    }
    Holds.assume("nothing reads the counts before the kernel's end");
    return Edits.finishKernel("count in shared memory");
  }

private:
  /// Each block adds its whole copy, so it must count many items.
  void limitGrid(const LaunchSite &Site) {
    Site.requireFlat(Code, Holds);
    Site.requireNoDynamicShared(Code, Holds);
    const int64_t Most = FillingThreads / UsualBlock;
    if (Site.fixedSide(LaunchSite::Grid, 0, Code).value_or(INT64_MAX) <= Most)
      return;
    Site.setSides(
        LaunchSite::Grid,
        {llvm::formatv(
            "std::min<size_t>({0}, {1})",
            Site.sides(LaunchSite::Grid, Edits, /*AsFactors=*/false)[0], Most)},
        Edits);
    Edits.include("algorithm", Code.Context.getSourceManager().getFileLoc(
                                   Site.Call.getBeginLoc()));
  }

  /// A number that no caller, macro or template argument changes.
  std::optional<int64_t> fixed(const Expr &E) {
    return isSettled(E, Code) ? integerConstant(E, Code.Context) : std::nullopt;
  }

  /// How many values \p Index can have, as its text shows; 0 if it does not.
  int64_t binsOf(const Expr &Index) {
    const Expr &E = *Index.IgnoreParenImpCasts();
    if (const auto *Both = dyn_cast<BinaryOperator>(&E)) {
      const int64_t N = std::clamp<int64_t>(fixed(*Both->getRHS()).value_or(0),
                                            0, MaxStaticSharedBytes);
      if (Both->getOpcode() == BO_Rem && E.getType()->isSignedIntegerType() &&
          !binsOf(*Both->getLHS()))
        Holds.assume("no bin's index is negative");
      return Both->getOpcode() == BO_Rem        ? N
             : Both->getOpcode() == BO_And && N ? N + 1
                                                : 0;
    }
    if (E.getType()->isSpecificBuiltinType(BuiltinType::UChar) &&
        !Code.dependentRanges(writtenForm(Kernel))
             .contains(E.getSourceRange())) {
      forEachNode(E, [&](const Stmt &S) {
        if (const VarDecl *Variable = variableIn(S))
          Holds.requireNo(otherType(*Variable, S.getBeginLoc(), Code));
      });
      return UCHAR_MAX + 1;
    }
    const VarDecl *Variable = variableIn(E);
    return Variable && Variable->isLocalVarDecl() && Variable->getInit() &&
                   isWordOrMore(Variable->getType(), Code.Context) &&
                   !Uses.mayChange(*Variable, Kernel)
               ? binsOf(*Variable->getInit())
               : 0;
  }

  void add(const Object &Table) {
    const ParmVarDecl *Pointer = parameterNamed(Table.Name, Kernel);
    if (!Holds.require(Pointer, Kernel.getLocation(),
                       "the table is no parameter of the kernel"))
      return;
    const QualType Counter =
        writtenPointee(*Pointer, Pointer->getLocation(), Code, Holds);
    const Stmt &Body = *Kernel.getBody();
    const std::string Copy = Edits.freshName("block_" + Table.Name, Body);
    llvm::DenseSet<const DeclRefExpr *> Replaced;
    int64_t Bins = 0;
    for (const Access *Add : atomicSumsOf(Model)) {
      const auto [Base, Index] =
          baseAndIndex(*cast<CallExpr>(Add->At.Node)->getArg(0));
      const auto *Name = dyn_cast_or_null<DeclRefExpr>(Base);
      if (!Name || Name->getDecl() != Pointer)
        continue;
      Holds.require(
          cast<CallExpr>(Add->At.Node)->getDirectCallee()->getName() ==
              "atomicAdd",
          innermostLocation(Add->At), "this atomic has a scope of its own");
      const int64_t Own = binsOf(*Index);
      Holds.require(Own, Index->getBeginLoc(),
                    "no constant bounds this index, as in 'key % 256'");
      Bins = std::max(Bins, Own);
      Replaced.insert(Name);
      Edits.replace(Name->getSourceRange(), Copy);
    }
    for (const DeclRefExpr *Name : usesOf(*Pointer, Body))
      Holds.require(Replaced.contains(Name), Name->getLocation(),
                    "this does more with the table than add to a bin");
    if (Holds.refusal())
      return;
    const QualType Actual = Pointer->getType()->getPointeeType();
    Holds.require(isWordOrMore(Actual, Code.Context) &&
                      !Counter->isDependentType(),
                  Pointer->getLocation(), "its counters are no plain numbers");
    if (Actual->isFloatingType())
      Holds.assume(ReordersReduction);
    SharedBytes += Bins * Code.Context.getTypeSizeInChars(Actual).getQuantity();

    if (Bin.empty())
      Bin = Edits.freshName("bin", Body);
    const std::string Each = llvm::formatv(
        "for (int {0} = threadIdx.x; {0} < {1}; {0} += blockDim.x)", Bin, Bins);
    llvm::append_values(
        Before,
        llvm::formatv("__shared__ {0} {1}[{2}];",
                      Counter.getAsString(Code.Context.getPrintingPolicy()),
                      Copy, Bins),
        Each, llvm::formatv("\t{0}[{1}] = 0;", Copy, Bin));
    // A bin that nothing was added to may lie beyond the table's end.
    llvm::append_values(After, Each,
                        llvm::formatv("\tif ({0}[{1}] != 0)", Copy, Bin),
                        llvm::formatv("\t\tatomicAdd(&{0}[{1}], {2}[{1}]);",
                                      Table.Name, Bin, Copy));
  }

  const KernelModel &Model;
  const FunctionDecl &Kernel;
  UseClassifier &Uses;
  WrittenCode &Code;
  Editor Edits;
  Proof &Holds;
  std::vector<std::string> Before, After = {"__syncthreads();"};
  std::string Bin;
  int64_t SharedBytes = 0;
};

} // namespace

SharedRepair countInShared(ArrayRef<const Object *> Tables,
                           const KernelModel &Model, UseClassifier &Uses) {
  return Histograms(Model, Uses).run(Tables);
}

} // namespace warplint
