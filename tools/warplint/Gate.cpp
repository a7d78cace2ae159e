#include "tools/warplint/Gate.h"
#include "clang-tidy/GlobList.h"
#include "project/Paths.h"
#include "tools/warplint/NewFindings.h"
#include "tools/warplint/Summary.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

Expected<Gate> Gate::open(const Options &Given) {
  Gate Opened(Given);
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
  const auto Buffer = MemoryBuffer::getFile(Path);
  if (Writing &&
      (Buffer ? !(*Buffer)->getBufferSize() : !sys::fs::exists(Path)))
    return Opened;
  if (!Buffer)
    return createStringError("cannot read the baseline '" + Path +
                             "': " + Buffer.getError().message() +
                             "; --write-baseline makes one");
  if (Error Failure = Opened.Known->parse((*Buffer)->getBuffer()))
    return createStringError(
        "the baseline '" + Path +
        "' is refused, and left as it is: " + toString(std::move(Failure)));
  return Opened;
}

/// Whether this run would have seen the finding behind \p Entry.
bool Gate::covers(const Baseline::Key &Entry, const Report &R) const {
  if (!clang::tidy::GlobList("*," + Given->Checks).contains(Entry.Check))
    return false;
  const std::string File = Known->pathOf(Entry);
  if (!sys::fs::exists(File))
    return true;
  for (const FileResult &Unit : R.Files)
    if (Unit.File == File && Unit.Outcome == Status::Ok &&
        !Partly.contains(File))
      return true;
  // A header's finding may come from any unit.
  return R.complete() && Given->Shards == 1 &&
         (Given->Inputs.Paths.empty() ||
          any_of(Given->Inputs.Paths, [&](const std::string &Path) {
            return isBelow(File, canonicalPath(Path));
          }));
}

Error Gate::write(Report &R, Arguments &Remarks) {
  if (!R.complete() && !Given->AllowPartial) {
    Remarks.emplace_back(
        "the baseline was not written, because it would lack the findings "
        "in code that was not analysed");
    return Error::success();
  }
  Known->erase([&](const Baseline::Key &Entry) { return covers(Entry, R); });
  const size_t Count = R.Findings.size();
  Known->add(std::exchange(R.Findings, {}));
  if (Error Failure = writeToOutput(canonicalPath(Given->WriteBaseline),
                                    [&](raw_ostream &Out) {
                                      Out << Known->print();
                                      return Error::success();
                                    }))
    return createStringError("cannot write the baseline: " +
                             toString(std::move(Failure)));
  Remarks.push_back(formatv("wrote {0} to '{1}'", plural(Count, "finding"),
                            Given->WriteBaseline));
  return Error::success();
}

Error Gate::apply(Report &R, ArrayRef<Finding> Hidden, const Project &Linted,
                  Arguments &Remarks) {
  for (const Job &Unit : Linted.Jobs)
    if (!Unit.OnlyFor.empty())
      Partly.insert(Unit.File);
  if (Known) {
    Known->migrate(R.Findings);
    Known->migrate(Hidden);
  }
  if (!Given->WriteBaseline.empty())
    return write(R, Remarks);

  auto IsChanged = [&](const Finding &F) {
    return Changed && Changed->touch(F);
  };
  if (Known) {
    if (const unsigned Old = Known->absorb(R.Findings, IsChanged))
      Remarks.push_back("the baseline holds back " + plural(Old, "finding"));
    // An entry that was written under --pedantic is not gone without it.
    std::vector<Finding> Unshown = Hidden;
    Known->absorb(Unshown, IsChanged);
    for (const auto &[Entry, Count] : Known->entries())
      if (covers(Entry, R))
        Remarks.push_back(formatv(
            "stale baseline entry, no longer occurs: {0}: {1} in '{2}'{3}",
            Entry.File, Entry.Check, Entry.Function,
            Entry.Subject.empty() ? "" : ", on '" + Entry.Subject + "'"));
  }
  if (Changed)
    keepNewFindings(R, *Changed, Linted, *Given, Remarks);
  return Error::success();
}

} // namespace warplint
