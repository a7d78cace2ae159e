#include "engine/Collector.h"
#include "ast/Instantiations.h"
#include "checks/Rules.h"
#include "engine/KernelCheck.h"
#include "finding/Merge.h"

using namespace clang;

namespace warplint {

void Collector::count(const KernelModel &Model) {
  Instances[Model.Kernel->getLocation()].insert(Model.Kernel);
  for (const InlinedCall &F : Model.Calls)
    if (F.Body == &F)
      Instances[F.Function->getLocation()].insert(F.Function);
}

const std::string &Collector::nameOf(const FunctionDecl &Instance) {
  const auto [It, New] = Names.try_emplace(&Instance);
  // A lambda has the template arguments of its function.
  const auto *Outer =
      dyn_cast_or_null<FunctionDecl>(Instance.getParentFunctionOrMethod());
  if (New && Instance.isTemplateInstantiation())
    It->second = nameWithArguments(Outer ? *Outer : Instance);
  return It->second;
}

Finding Collector::record(Warning W) {
  // The binding fails to compile unless it names every member.
  auto &[Subject, Function, Identity, Kernel, Instance, At, Message, Facts,
         Guesses, Tried, Sites, CountsSites, Size, Request, Basis, InLoop,
         YieldsTo, Alternatives, Config, Repair, AlsoSuit, Edit, Advised,
         OtherLayout, Runs, InRecord] = W;
  Locator &Places = Check.places();
  Finding F;
  F.Check = Check.name();
  F.Subject = std::move(Subject);
  F.Cause =
      Places.locate(Identity.isValid() ? Identity : Function->getLocation());
  F.Function = plainName(*Function);
  F.Kernels = {F.Kernel = Kernel->getNameAsString()};
  F.KernelAt = Places.locate(writtenForm(*Kernel).getLocation());
  F.Instance.Name = nameOf(*Instance);
  F.At = Places.locate(At);
  F.Problem = std::move(Message);
  F.Facts = Places.notes(Facts);
  F.Guesses = Places.notes(Guesses);
  if (Tried.isValid())
    F.Tried = Places.locate(Tried);
  for (const SourceLocation Site : Sites)
    F.Sites.push_back(Places.locate(Site));
  F.Size = std::move(Size);
  F.Runs = Runs;
  F.Warp = std::move(Request);
  F.ShownBy = ruleNamed(Check.name()).ShownBy;
  F.Basis = std::move(Basis);
  F.InRecord = std::move(InRecord);
  for (Usage &U : F.InRecord.Entries)
    U.Saves = Advised.Pays.Saves;
  F.Advised = std::move(Advised);
  F.OtherLayout = std::move(OtherLayout);
  F.Repair = Places.fixFor(Repair, F.At);
  for (const SharedRepair &Other : AlsoSuit)
    F.AlsoSuit.push_back(Places.fixFor(Other, F.At));
  if (Edit)
    F.Joins = {Places.locate(Function->getLocation()),
               Places.locate(Edit->first),
               warplint::nameOf(Edit->second).str()};
  F.Wanted = Check.policy();
  return F;
}

void Collector::add(std::vector<Warning> Warnings) {
  std::map<std::pair<Warning::Cause, const FunctionDecl *>,
           std::vector<Warning *>>
      Groups;
  for (Warning &W : Warnings)
    Groups[{W.cause(), W.Instance}].push_back(&W);
  for (const auto &[Key, Same] : Groups) {
    std::vector<Finding> Found;
    Found.reserve(Same.size());
    // By whether they are masked, and minor.
    std::map<std::pair<bool, bool>, std::set<SourceLocation>> Counted;
    for (Warning *W : Same) {
      const SourceLocation Site =
          W->CountsSites ? W->Sites.front() : SourceLocation();
      const Finding &F = Found.emplace_back(record(std::move(*W)));
      if (Site.isValid())
        Counted[{F.isMasked(), F.Basis.isMinor()}].insert(Site);
    }
    Finding F = mergeSightings(std::move(Found), Tie::First);
    std::set<SourceLocation> &Own = Counted[{F.isMasked(), F.Basis.isMinor()}];
    if (!Check.isOutOfReach(F))
      Causes[Key.first].push_back({std::move(F), Key.second, std::move(Own)});
  }
}

Finding Collector::merge(std::vector<Sighting> &Same) {
  std::vector<Finding> Found;
  Found.reserve(Same.size());
  for (const Sighting &S : Same)
    Found.push_back(S.Found);
  Finding All = mergeSightings(std::move(Found), Tie::Content);

  const SourceLocation Template =
      llvm::find_if(Same, [&](const Sighting &S) {
        return S.Found.Kernel == All.Kernel &&
               S.Found.Instance.Name == All.Instance.Name;
      })->Instance->getLocation();
  llvm::SmallPtrSet<const FunctionDecl *, 4> Having;
  std::set<SourceLocation> Counted;
  for (Sighting &S : Same)
    if (countsToward(S.Found, All)) {
      Counted.merge(S.Counted);
      if (S.Instance->getLocation() == Template)
        Having.insert(S.Instance);
    }
  if (!Counted.empty())
    All.Size["accesses"] = Counted.size();
  if (All.Basis.Doubt.empty() && Having.size() < Instances[Template].size())
    All.Basis.Doubt = All.Basis.DoubtOfSome;
  if (!All.Instance.Name.empty() && !All.Tried.Line &&
      All.Basis.Does < Harm::Wrong)
    All.Instance = {All.Instance.Name, std::max(Having.size(), 1U),
                    Instances[Template].size()};
  return All;
}

/// The checks that would change its tier if they were turned off.
static std::set<std::string> checksBehind(const Finding &F) {
  std::set<std::string> Names = {F.Basis.ExplainedBy, F.Basis.MootAfter};
  for (const Note &Other : F.Advised.Pays.Needs)
    Names.insert(Other.Message);
  return Names;
}

std::vector<Finding> Collector::finish(const Coverage &Covered) {
  std::vector<Finding> Result;
  for (auto &[Cause, Same] : Causes) {
    Finding All = merge(Same);
    // One comment silences a cause, whichever instantiation it stands in.
    if (llvm::any_of(Same, [&](const Sighting &S) {
          return countsToward(S.Found, All) && Check.isSuppressed(S.Found);
        }))
      continue;
    if (All.Instance.Having < All.Instance.All) {
      llvm::erase_if(All.AlsoSuit, std::mem_fn(&Fix::OfKernel));
      if (All.Repair.Edits && All.Repair.OfKernel)
        All.Repair.refuse(
            {All.KernelAt, "other instantiations do not call for it"});
    }
    if (All.Repair.Edits && (!All.isPedantic() || Check.emitsPedantic()))
      Check.places().restrict(
          All.Repair, Check.proveForUnit(std::get<2>(Cause), Covered), All.At);

    // `--checks` applies to the stored result, and may make another speak.
    std::map<std::set<std::string>, std::vector<Finding>> Others;
    for (Sighting &S : Same)
      if (auto Behind = checksBehind(S.Found);
          Behind != checksBehind(All) && !Check.isSuppressed(S.Found))
        Others[Behind].push_back(std::move(S.Found));
    for (std::vector<Finding> &Alike : llvm::make_second_range(Others))
      if (Finding &Other = Result.emplace_back(
              mergeSightings(std::move(Alike), Tie::Content));
          !Other.isMasked())
        Other.Repair = All.Repair;
    Result.push_back(std::move(All));
  }
  return Result;
}

} // namespace warplint
