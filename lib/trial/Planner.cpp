#include "trial/Planner.h"
#include "driver/LintProject.h"
#include "record/KernelNames.h"
#include "trial/Building.h"

using namespace llvm;

namespace warplint {

/// Stands for the unit of share/try/pages.cu.
constexpr size_t HelperUnit = SIZE_MAX;

static bool mayChange(const Candidate &C, const LiveKernel &K) {
  return any_of(K.Sources, [&](const LiveKernel::Source &S) {
    return C.mayChange(*S.In, *S.Is);
  });
}

Arguments EditTrials::editedKernels() const {
  std::set<std::string> Names;
  for (const Outline &Unit : Outlines)
    for (const Signature &Kernel : Unit.Kernels)
      if (any_of(Edits, [&](auto &C) { return C.mayChange(Unit, Kernel); }))
        Names.insert(plainKernelName(Kernel.Name));
  return {Names.begin(), Names.end()};
}

bool EditTrials::hasEdits(const LiveKernel &K) const {
  return any_of(Edits, [&](const Candidate &C) { return mayChange(C, K); });
}

std::vector<size_t> EditTrials::attemptsFor(const LiveKernel &K) {
  std::vector<size_t> Numbers;
  for (const Candidate &C : Edits) {
    if (!mayChange(C, K))
      continue;
    Numbers.push_back(find_if(Attempts,
                              [&](const Attempt &A) {
                                return A.Edit == &C && A.Kernel == &K;
                              }) -
                      Attempts.begin());
    if (Numbers.back() == Attempts.size()) {
      Attempts.emplace_back().Edit = &C;
      Attempts.back().Kernel = &K;
    }
  }
  return Numbers;
}

void EditTrials::build(const LiveKernel &K, size_t Unit,
                       ArrayRef<size_t> Open) {
  const unsigned Architecture = K.Seen.On.Architecture;
  std::vector<BuildKey> Wanted = {{Unit, nullptr, Architecture},
                                  {HelperUnit, nullptr, Architecture}};
  for (const size_t N : Open)
    Wanted.emplace_back(Unit, Attempts[N].Edit, Architecture);
  erase_if(Wanted, [&](const BuildKey &Key) { return Builds.count(Key); });
  if (!Wanted.empty() && !Quiet)
    errs() << printable("warplint: compiling " + counted(Open.size(), "edit") +
                        " of '" + Files.path(Jobs[Unit].File) + "' for '" +
                        shortKernelName(K.Name) + "'")
           << "\n";
  runWorkers(
      Wanted.size(), {Run.Limits.Processes, 0, 0},
      [&](size_t I) {
        const auto [Of, With, For] = Wanted[I];
        Expected<std::string> Image =
            Of == HelperUnit
                ? buildHelpers(Jobs[Unit], For, Run.Limits.Seconds)
                : buildCubin(Jobs[Unit], With ? With->Texts : Overlay(), For,
                             Run.Limits.Seconds);
        return Image ? "+" + *Image : "-" + toString(Image.takeError());
      },
      [&](size_t I, Expected<std::string> Said) {
        Cached<Cubin> &Made = Builds[Wanted[I]];
        if (Error Failure =
                !Said ? Said.takeError()
                : Said->front() == '-'
                    ? createStringError(Said->substr(1))
                    : parseCubin(Said->substr(1)).moveInto(Made.Value))
          Made.Failure = toString(std::move(Failure));
      });
}

const EditTrials::Cached<std::vector<EditedUnit>> &
EditTrials::editedUnits(const Candidate &C) {
  const auto [It, New] = Edited.try_emplace(&C);
  auto &[Units, Failure] = It->second;
  if (!New)
    return It->second;
  std::vector<Job> Own;
  for (const Outline &Unit : Outlines)
    if (C.Units.count(Unit.Unit)) {
      Units.push_back({&Unit, {}});
      Own.push_back(Jobs[Unit.Unit]);
    }
  RunOptions Given = Run;
  Given.Compile = false;
  Expected<std::vector<Report>> After = lintEach(Own, Given, C.Texts);
  if (!After) {
    Failure = toString(After.takeError());
    return It->second;
  }
  for (const auto &[Unit, Result] : zip(Units, *After))
    if (Result.Outlines.empty())
      Failure = "warplint cannot read the edited unit";
    else
      Unit.After = std::move(Result.Outlines.front());
  return It->second;
}

/// A header's kernel is in many units. That of the module has its neighbours.
static LiveKernel::Source unitOf(const LiveKernel &K, const Cubin &Live) {
  auto Likeness = [&](const LiveKernel::Source &S) {
    return sum_of(map_range(S.In->Kernels, [&](const Signature &Other) {
      return Live.Kernels.count(Other.Name) ? 2 : -1;
    }));
  };
  return *max_element(K.Sources, [&](const auto &A, const auto &B) {
    return Likeness(A) < Likeness(B);
  });
}

Error EditTrials::fill(wire::TrialPlan &Plan, const LiveKernel &K,
                       const wire::TrialRequest &Asked, ArrayRef<size_t> Open) {
  if (!Asked.Refusal.empty())
    return createStringError(Asked.Refusal);
  Expected<Cubin> Live = liveCubin(Asked);
  if (!Live)
    return Live.takeError();
  const auto [In, Kernel] = unitOf(K, *Live);
  if (is_contained(Jobs[In->Unit].Command.Flags, "-D__CUDACC_RDC__") ||
      !Live->Kernels.count(K.Name))
    return createStringError("its unit is built with -rdc");
  build(K, In->Unit, Open);
  auto BuildOf = [&](size_t Unit, const Candidate *With) -> auto & {
    return Builds.at({Unit, With, K.Seen.On.Architecture});
  };
  const Cached<Cubin> &Control = BuildOf(In->Unit, nullptr),
                      &Helpers = BuildOf(HelperUnit, nullptr);
  for (const std::string *Failure : {&Control.Failure, &Helpers.Failure})
    if (!Failure->empty())
      return createStringError(*Failure);

  // A kernel that an edit leaves alone needs no trial, whatever forbids one.
  std::map<size_t, wire::Shape> Changing;
  for (const size_t N : Open) {
    Attempt &A = Attempts[N];
    const auto &[Built, NotBuilt] = BuildOf(In->Unit, A.Edit);
    const auto &[Units, NotRead] = editedUnits(*A.Edit);
    const std::string &Failure = NotBuilt.empty() ? NotRead : NotBuilt;
    Expected<wire::Shape> Size =
        Failure.empty() ? launchAfterEdit(Units, *Kernel, Asked.Launch, Files)
                        : createStringError(Failure);
    A.ChangesNothing = Size && Size->key() == Asked.Launch.Size.key() &&
                       runsAlike(Built, Control.Value, K.Name);
    if (!Size)
      A.refuse(toString(Size.takeError()));
    else if (!A.ChangesNothing)
      Changing[N] = *Size;
  }

  if (!Kernel->Obstacle.empty())
    return createStringError(Kernel->Obstacle);
  if (Error Failure = checkCalls(Live->Kernels.at(K.Name)))
    return Failure;
  if (Error Failure = variantOf(Control.Value, Control.Value, *Live, K.Name)
                          .moveInto(Plan.Control))
    return Failure;
  Plan.Control.Size = Asked.Launch.Size;
  Plan.ControlIsSame =
      Control.Value.Kernels.at(K.Name).Code == Live->Kernels.at(K.Name).Code;
  Plan.Helpers = Helpers.Value.Image;
  for (const auto &[Name, V] : Live->Variables)
    Plan.Globals.push_back({V.Symbol, Name, V.Constant});
  for (const auto &[N, Size] : Changing) {
    Expected<wire::Variant> Made =
        variantOf(BuildOf(In->Unit, Attempts[N].Edit).Value, Control.Value,
                  *Live, K.Name);
    if (!Made) {
      Attempts[N].refuse(toString(Made.takeError()));
      continue;
    }
    Made->Number = N;
    Made->Size = Size;
    Plan.Edits.push_back(std::move(*Made));
  }
  return Error::success();
}

wire::TrialPlan EditTrials::plan(const LiveKernel &K,
                                 const wire::TrialRequest &Asked) {
  std::vector<size_t> Open = attemptsFor(K);
  erase_if(Open, [&](size_t N) { return Attempts[N].isSettled(); });
  Latest = Open;
  for (const size_t N : Open)
    Attempts[N].WasDue = true;
  wire::TrialPlan Plan;
  if (Error Failure =
          Open.empty() ? Error::success() : fill(Plan, K, Asked, Open)) {
    const std::string Why = toString(std::move(Failure));
    for (const size_t N : Open)
      Attempts[N].refuse(Why);
    return {};
  }
  return Plan;
}

void EditTrials::tried(const wire::Outcome &Found, LiveKernel::RowKey Row) {
  if (Found.Edit >= Attempts.size())
    return;
  Attempt &A = Attempts[Found.Edit];
  A.ChangesNothing = false;
  A.add(Found, Row);
  if (Found.Ends)
    Ending = &A;
}

std::vector<TriedEdit> EditTrials::results(const LiveKernels &Ran,
                                           bool Interrupted) {
  const std::string Ended = "the run was ended first";
  const bool IsCutShort = Ending || Interrupted;
  // The signal has ended nvcc too.
  for (const size_t N : Latest)
    if (Interrupted && Attempts[N].Are == wire::Results::NotTried)
      Attempts[N].Refusal.clear();
  for (const LiveKernel &K : Ran.all()) {
    if (K.launches())
      attemptsFor(K);
    for (const Candidate &C : Edits)
      if (K.IsOutdated && C.For &&
          is_contained(C.For->Kernels, plainKernelName(K.Name))) {
        Attempt &A = Attempts.emplace_back();
        A.Edit = &C;
        A.Kernel = &K;
        A.refuse("the program's kernel has other parameters; build it again");
      }
  }
  for (Attempt &A : Attempts)
    if (A.Are == wire::Results::NotTried)
      A.refuse(IsCutShort ? Ended
               : A.WasDue ? "the program ended during its trial"
                          : "it ran only in graphs, or while one was captured");
  return tally(Edits, Attempts, Ran,
               IsCutShort ? Ended : "no kernel that it changes ran");
}

} // namespace warplint
