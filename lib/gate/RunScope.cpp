#include "gate/RunScope.h"
#include "finding/Sources.h"
#include "support/Paths.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warplint {

RunScope::RunScope(const Report &R, const Project &Linted,
                   const RunOptions &Given)
    : R(R), Given(Given), Checks(Given), Projects(Given.Inputs.Exclude) {
  for (const Job &Unit : Linted.Jobs)
    if (!Unit.OnlyFor.empty())
      Partly.insert(Unit.File);
  for (const Note &Function : R.Analysed)
    Analysed[asUtf8(Function.Message)].insert(Function.At.File);
}

bool RunScope::hasEveryUnitOf(const std::string &File) const {
  for (const FileResult &Unit : R.Files)
    if (Unit.File == File && Unit.Outcome == Status::Ok &&
        !Partly.contains(File))
      return true;
  // A header's finding may come from any unit.
  return R.complete() && Given.Shards == 1 &&
         (Given.Inputs.Paths.empty() ||
          any_of(Given.Inputs.Paths, [&](const std::string &Path) {
            return isBelow(File, canonicalPath(Path));
          }));
}

/// Whether \p File still has the name of \p Function, or of the one that its
/// lambda or operator is in.
static bool stillNames(StringRef File, StringRef Function) {
  StringRef Last;
  for (const StringRef Part : split(Function, "::"))
    if (!Part.starts_with("(") && !Part.starts_with("operator"))
      Last = Part;
  const auto Text = MemoryBuffer::getFile(File);
  return !Text ||
         Regex("(^|[^A-Za-z0-9_])" + Regex::escape(Last) + "[^A-Za-z0-9_]")
             .match((*Text)->getBuffer());
}

bool RunScope::covers(const Baseline::Key &Entry, const std::string &File) {
  Expected<const Settings::Chosen &> Own = Checks.forFile(File);
  if (errorToBool(Own.takeError()) || is_contained(Own->TurnedOff, Entry.Check))
    return false;
  if (!sys::fs::exists(File))
    return true;
  // A function that was not seen may be under an #if, or in no unit of the run.
  // One that a macro names is in no text, and only its file can tell.
  const auto It = Analysed.find(Entry.Function);
  return !Projects.excludes(File) && hasEveryUnitOf(File) &&
         ((It != Analysed.end() && It->second.contains(File)) ||
          (!stillNames(File, Entry.Function) &&
           none_of(R.NotLinted,
                   [&](const Note &N) { return isBelow(File, N.At.File); })));
}

} // namespace warplint
