#include "gate/Gate.h"
#include "gate/NewFindings.h"
#include "gate/RunScope.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

Expected<Gate> Gate::open(const GateOptions &Given, const RunOptions &Run) {
  Gate Opened(Given, Run);
  if (!Given.Diff.empty())
    if (Error Failure = Changes::since(Given.Diff).moveInto(Opened.Changed))
      return createStringError("cannot compare with '" + Given.Diff +
                               "': " + toString(std::move(Failure)));

  const bool Writing = !Given.WriteBaseline.empty();
  const std::string &Path = Writing ? Given.WriteBaseline : Given.Baseline;
  if (Path.empty())
    return Opened;
  Opened.Known.emplace(
      canonicalPath(sys::path::parent_path(canonicalPath(Path))));
  if (Writing && !sys::fs::exists(Path))
    return Opened;
  Expected<std::string> Text = readText(Path);
  if (!Text)
    return createStringError("cannot read the baseline '" + Path +
                             "': " + toString(Text.takeError()) +
                             "; --write-baseline makes one");
  if (Writing && Text->empty())
    return Opened;
  if (Error Failure = Opened.Known->parse(*Text))
    return createStringError(
        "the baseline '" + Path +
        "' is refused, and left as it is: " + toString(std::move(Failure)));
  return Opened;
}

Error Gate::write(Report &R, ArrayRef<Finding> Unshown, const Project &Linted,
                  Arguments &Remarks) {
  if (!R.complete() && !Given->AllowPartial) {
    Remarks.emplace_back(
        "the baseline was not written, because it would lack the findings "
        "in code that was not analysed");
    return Error::success();
  }
  const Baseline Old = *Known;
  RunScope Scope(R, Linted, *Run);
  Known->erase([&](const Baseline::Key &Entry) {
    return Scope.covers(Entry, Known->pathOf(Entry));
  });
  Known->add(R.Findings);
  Known->keep(Unshown, Old);
  Known->addMasked(Unshown, R.Findings);
  const size_t Count = std::exchange(R.Findings, {}).size();
  if (Error Failure = writeToOutput(canonicalPath(Given->WriteBaseline),
                                    [&](raw_ostream &Out) {
                                      Out << Known->print();
                                      return Error::success();
                                    }))
    return createStringError("cannot write the baseline: " +
                             toString(std::move(Failure)));
  Remarks.push_back(formatv("wrote {0} to '{1}'", counted(Count, "finding"),
                            Given->WriteBaseline));
  return Error::success();
}

Error Gate::apply(Report &R, ArrayRef<Finding> Unshown, const Project &Linted,
                  Arguments &Remarks) {
  if (Known)
    Known->migrate(R.Findings, Unshown, !Given->WriteBaseline.empty());
  if (!Given->WriteBaseline.empty())
    return write(R, Unshown, Linted, Remarks);

  const std::vector<Finding> All =
      Changed ? R.Findings : std::vector<Finding>();
  auto IsChanged = [&](const Finding &F) {
    return Changed && Changed->touch(F);
  };
  if (Known) {
    Known->absorbMasked(Unshown);
    if (const unsigned Old = Known->absorb(R.Findings, IsChanged))
      Remarks.push_back("the baseline holds back " + counted(Old, "finding"));
    // An entry that was written under --pedantic is not gone without it.
    std::vector<Finding> Rest = Unshown;
    Known->absorb(Rest, IsChanged);
    RunScope Scope(R, Linted, *Run);
    for (const auto &[Entry, Limits] : Known->entries())
      if (!Limits.rbegin()->first.Masked &&
          Scope.covers(Entry, Known->pathOf(Entry)))
        Remarks.push_back(formatv(
            "stale baseline entry, no longer occurs: {0}: {1} in '{2}'{3}",
            Entry.File, Entry.Check, Entry.Function,
            Entry.Subject.empty() ? "" : ", on '" + Entry.Subject + "'"));
  }
  if (Changed)
    keepNewFindings(R, All, *Changed, Given->Diff, Linted, *Run, Remarks);
  return Error::success();
}

} // namespace warplint
