#include "engine/Dump.h"
#include "engine/Working.h"
#include "model/Printer.h"
#include "model/Source.h"
#include "nvcc/LocalArrays.h"
#include "warp/WarpCost.h"
#include "clang/AST/ASTContext.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

namespace warplint {

using llvm::formatv;

namespace {

std::string shapeOf(const Configuration &Config) {
  return formatv("{0}x{1}x{2}", Config.Block[0], Config.Block[1],
                 Config.Block[2]);
}

std::string reasonOf(const Unknown &U) {
  return U.Reason.str() +
         (U.Callee ? " ('" + U.Callee->getNameAsString() + "')" : "");
}

class Dump {
public:
  Dump(const KernelModel &Model, const Gpu &On, llvm::raw_ostream &Out)
      : Model(Model), On(On), Out(Out), Print(Model),
        Configs(configurations(Model)), Samples(samplesOf(Model)) {
    for (const Unknown &U : Model.Unknowns)
      Reasons[U.Result] = &U;
  }

  void run() {
    Out << "kernel ";
    Model.Kernel->getNameForDiagnostic(
        Out, Model.Kernel->getASTContext().getPrintingPolicy(),
        /*Qualified=*/true);
    Out << " at " << Print.place(Model.Kernel->getLocation()) << "\n";
    for (const Launch &L : Model.Launches)
      launch(L);
    for (const Configuration &Config : Configs)
      Out << "  block " << shapeOf(Config)
          << (Config.BlockAssumed ? ", assumed\n" : "\n");
    for (const Loop *L : Model.Loops)
      loop(*L);
    for (const Access &A : Model.Accesses)
      access(A);
    for (const Sync &S : Model.Syncs)
      barrier(S);
    arrays();
    std::set<std::string> Said;
    for (const Unknown &U : Model.Unknowns)
      if (const std::string Line =
              formatv("  unknown at {0}: {1}\n", place(U.At), reasonOf(U));
          Said.insert(Line).second)
        Out << Line;
    for (const Configuration &Config : Configs) {
      Estimator In(Model, Config, On);
      printWorking(In, Print, Out);
    }
  }

private:
  std::string place(const Point &P) const {
    return Print.place(innermostLocation(P));
  }

  void launch(const Launch &L) {
    auto List = [](const auto &Numbers, llvm::StringRef Between) {
      return llvm::join(llvm::map_range(Numbers,
                                        [](std::optional<int64_t> N) {
                                          return N ? std::to_string(*N) : "?";
                                        }),
                        Between);
    };
    std::vector<std::optional<int64_t>> Arguments(Model.Kernel->getNumParams());
    for (const auto &[Slot, N] : L.Arguments)
      if (!Model.Kernel->getParamDecl(parameterOf(Slot))
               ->getType()
               ->isRecordType())
        Arguments[parameterOf(Slot)] = N;
    Out << formatv("  launch at {0}: grid {1}, block {2}, arguments ({3}){4}\n",
                   Print.place(L.Location), List(L.Grid, "x"),
                   List(L.Block, "x"), List(Arguments, ", "),
                   L.isRecorded() ? ", recorded"
                   : L.Timed      ? ", timed"
                                  : "");
  }

  void loop(const Loop &L) {
    static constexpr std::array Fates = {
        "unrolled", "rolled, as its bound is a run-time value",
        "rolled by its pragma", "rolled, as it is too large"};
    Out << "  loop " << Print.loop(L) << " at " << place(L.At);
    if (L.At.InLoop)
      Out << " in " << Print.loop(*L.At.InLoop);
    Out << ": while " << Print.value(L.Continues) << "; ";
    if (L.MaxTrips)
      Out << (L.ExactTrips ? "" : "at most ") << *L.MaxTrips << " trips; ";
    Out << Fates[static_cast<size_t>(L.RolledBy)] << "\n";
  }

  void barrier(const Sync &S) {
    static constexpr std::array Kinds = {
        "block barrier", "warp barrier", "warp operation",
        "fence",         "trap",         "unknown synchronisation"};
    Out << formatv("  {0} at {1}", Kinds[static_cast<size_t>(S.Kind)],
                   place(S.At));
    if (S.Mask && S.Mask->is(Op::Constant))
      Out << formatv(", mask {0:x8}", static_cast<uint32_t>(S.Mask->Imm));
    if (S.At.InLoop)
      Out << ", in " << Print.loop(*S.At.InLoop);
    Out << "\n";
    if (const std::string Guard = Print.guard(S.At); !Guard.empty())
      Out << "    if " << Guard << "\n";
  }

  void access(const Access &A) {
    Out << formatv("  {0} at {1}: {2} bytes of ", nameOf(A.Kind), place(A.At),
                   A.Bytes);
    if (A.Target)
      Out << nameOf(A.Target->In) << " " << nameOf(*A.Target);
    else
      Out << "unknown memory";
    if (A.At.InLoop)
      Out << ", in " << Print.loop(*A.At.InLoop);
    Out << "\n    " << (A.Target ? "offset " : "address ") << Print.offset(A)
        << " (" << nameOf(Model.variation(A.Address)) << ")\n";
    if (const std::string Guard = Print.guard(A.At); !Guard.empty())
      Out << "    if " << Guard << "\n";
    if (!Model.isLive(A))
      Out << "    deleted by the optimiser\n";
    else if (!A.isIn(Space::Local))
      for (WarpSample &Sample : Samples)
        Out << "    "
            << (Samples.size() > 1 ? "block " + shapeOf(Sample.Config) + ": "
                                   : "")
            << cost(A, Sample) << "\n";
  }

  std::string cost(const Access &A, WarpSample &Sample) {
    const std::optional<WarpSample::Measured> M =
        A.Target && A.Width > 0 ? Sample.measure(A) : std::nullopt;
    if (!M)
      return "not counted: " + whyUncounted(A, Sample);
    const Lanes &At = M->In->evaluate(A.Address);
    const std::string Rest =
        formatv("lanes: {0}{1}", M->Cost.ActiveLanes,
                Sample.spreadIsCertain(A, *M->In)
                    ? ""
                    : "; a run-time stride is assumed to be large");
    if (!A.isIn(Space::Shared))
      return formatv("sectors: {0}, ideal: {1}, {2}", M->Cost.Sectors,
                     M->Cost.Ideal, Rest);
    const Wavefronts Count =
        countWavefronts({At, M->In->active(A.At.Guard), A.Width});
    return formatv("wavefronts: {0}, ideal: {1}, {2}", Count.Actual,
                   Count.Ideal, Rest);
  }

  /// Follows the address down to the part that a warp cannot evaluate.
  std::string whyUncounted(const Access &A, WarpSample &Sample) {
    Warp &First = Sample.first();
    const Value *Cause = nullptr;
    walk(A.Address, [&](const Value *V) {
      if (Cause || First.evaluate(V).Known)
        return false;
      if (V->is(Op::Load) || V->is(Op::Element) || V->is(Op::Opaque) ||
          V->is(Op::Pure))
        Cause = V;
      return !Cause;
    });
    while (Cause && Cause->is(Op::Pure) &&
           !First.evaluate(Cause->operand()).Known)
      Cause = Cause->operand();
    if (const Unknown *U = Reasons.lookup(Cause))
      return formatv("the address depends on a value at {0} that is {1}",
                     place(U->At), reasonOf(*U));
    if (Cause && (Cause->is(Op::Load) || Cause->is(Op::Element)))
      return "the address depends on data that each thread loads";
    if (Cause && Cause->is(Op::Pure))
      return "the address depends on a function that is not modelled, or on "
             "floating-point arithmetic";
    if (!A.Target)
      return "the pointer does not come from a parameter or a variable";
    if (First.evaluate(A.Address).Known && !First.active(A.At.Guard))
      return "no warp that was sampled makes it";
    return "the address changes in a way that differs between lanes and is not "
           "known";
  }

  void arrays() {
    static constexpr std::array Causes = {
        "a run-time value indexes it",
        "a rolled loop indexes it",
        "a run-time value selects its element",
        "its address escapes",
        "registers cannot hold it",
        "ptxas reports a frame that holds it"};
    llvm::DenseMap<const Object *, LocalArray::Cause> Placed;
    auto IsArray = [](const Object &O) {
      return O.In == Space::Local && O.HasArray && O.Variable &&
             !clang::isa<clang::ParmVarDecl>(O.Variable);
    };
    for (const LocalArray &A : localArraysOf(Model))
      if (!A.InDoubt && A.Why != LocalArray::Cause::PointedAt &&
          !isReadInHiddenCode(A, Model))
        Placed[A.Storage] = A.Why;
    for (const Object &O : llvm::make_filter_range(Model.Objects, IsArray)) {
      Out << formatv("  array {0} at {1}: {2} bytes, ", nameOf(O),
                     Print.place(O.Variable->getLocation()), O.Whole.Bytes);
      if (const auto It = Placed.find(&O); It == Placed.end())
        Out << (O.Lost ? "not followed, as its address has escaped\n"
                       : "in registers, or in doubt\n");
      else if (It->second == LocalArray::Cause::NeverRead)
        Out << "never read\n";
      else
        Out << "in local memory, as " << Causes[static_cast<size_t>(It->second)]
            << "\n";
    }
  }

  const KernelModel &Model;
  const Gpu &On;
  llvm::raw_ostream &Out;
  Printer Print;
  const std::vector<Configuration> &Configs;
  std::deque<WarpSample> &Samples;
  llvm::DenseMap<const Value *, const Unknown *> Reasons;
};

} // namespace

void dumpKernel(const KernelModel &Model, const Gpu &On,
                llvm::raw_ostream &Out) {
  Dump(Model, On, Out).run();
}

} // namespace warplint
