#include "tools/warplint/NewFindings.h"
#include "report/Severity.h"
#include "tools/warplint/LintProject.h"
#include "tools/warplint/Summary.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

namespace {

/// Knows a finding by its line, so it outlasts the renaming of a function.
class OldFindings {
public:
  OldFindings(const Report &Old, const Changes &Changed) : Changed(Changed) {
    for (const Finding &F : Old.Findings) {
      if (F.Filtered)
        continue;
      // Once its first access is fixed, a finding stands at the next.
      for (const Finding &Part : F.parts()) {
        add(Part, Part.At);
        for (const Location &Site : Part.Sites)
          add(Part, Site);
      }
    }
  }

  /// How \p F has grown, or "" if it has not. Nothing if it is new.
  std::optional<std::string> growthOf(const Finding &F) const {
    for (const Finding &Part : F.parts())
      if (std::optional<std::string> Growth = growthOfPart(Part);
          Growth != "" && !Part.Hidden)
        return Growth;
    return "";
  }

private:
  std::optional<std::string> growthOfPart(const Finding &F) const {
    std::optional<std::string> Growth;
    for (const auto &[Key, Old] : make_range(ByLine.equal_range(
             {F.Check, F.Subject, F.At.File, Changed.oldLine(F.At)}))) {
      // A helper's line is a site of every kernel that calls it.
      if (Old->Function != F.Function && Old->At.Line != Changed.oldLine(F.At))
        continue;
      Growth = Severity(*Old).growthTo(F);
      if (Growth->empty())
        break;
    }
    return Growth;
  }

  void add(const Finding &F, const Location &At) {
    ByLine.insert(
        {{F.Check, F.Subject, Changed.newName(At.File), At.Line}, &F});
  }

  const Changes &Changed;
  std::multimap<std::tuple<std::string, std::string, std::string, unsigned>,
                const Finding *>
      ByLine;
};

} // namespace

void keepNewFindings(Report &R, const Changes &Changed, const Project &Linted,
                     const Options &Given, Arguments &Remarks) {
  if (all_of(R.Findings, [&](const Finding &F) { return Changed.touch(F); }))
    return;
  Expected<Report> Old = lintProject(Linted.Jobs, Given, Changed.oldTexts());
  if (!Old) {
    Remarks.push_back("every finding counts as new, because '" + Given.Diff +
                      "' cannot be linted: " + toString(Old.takeError()));
    return;
  }

  const OldFindings Before(*Old, Changed);
  const size_t Count = R.Findings.size();
  for (Finding &F : std::exchange(R.Findings, {})) {
    if (!Changed.touch(F)) {
      const std::optional<std::string> Growth = Before.growthOf(F);
      if (Growth == "")
        continue;
      F.Notes.push_back({F.At, Growth ? "this is worse than at '" + Given.Diff +
                                            "': " + *Growth
                                      : "this is new since '" + Given.Diff +
                                            "', because of an edit elsewhere"});
    }
    R.Findings.push_back(std::move(F));
  }
  if (Count > R.Findings.size())
    Remarks.push_back(formatv("left out {0} that '{1}' has too",
                              plural(Count - R.Findings.size(), "finding"),
                              Given.Diff));
}

} // namespace warplint
