#include "gate/NewFindings.h"
#include "driver/LintProject.h"
#include "frontend/Cache.h"
#include "gate/Severity.h"
#include "support/Paths.h"
#include "support/Text.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;

namespace warplint {

namespace {

/// Knows a finding by its line, so it outlasts the renaming of a function.
class OldFindings {
public:
  OldFindings(const Report &Old, ArrayRef<Finding> Now, const Changes &Changed)
      : Changed(Changed) {
    for (const Finding &F : Old.Findings) {
      if (F.Filtered)
        continue;
      // Once its first access is fixed, a finding stands at the next.
      for (const Finding &Part : F.parts()) {
        add(Part, Part.At);
        for (const Location &Site : Part.Sites)
          add(Part, Site);
        ByName[nameOf(Part)].Old.push_back(&Part);
      }
    }
    for (const Finding &F : Now)
      for (const Finding &Part : F.parts()) {
        ByName[nameOf(Part)].Now += !Part.isHidden();
        Places.insert(Part.At);
      }
    for (const Namesakes &Same : make_second_range(ByName))
      if (static_cast<size_t>(count_if(Same.Old, [](const Finding *F) {
            return !F->isHidden();
          })) > Same.Now)
        for (const Finding *F : Same.Old)
          Mended.insert_range(F->Kernels);
  }

  /// A note that points at another finding does not make that line its own.
  bool isEdited(const Finding &F) const { return Changed.touch(F, Places); }

  /// Whether \p F is an old finding, in a kernel where the edit has ended
  /// another. Those two may well share a line.
  bool isBesideMend(const Finding &F) const {
    return any_of(F.Kernels, [&](StringRef K) { return Mended.contains(K); }) &&
           all_of(F.parts(), [&](const Finding &Part) {
             const Namesakes &Same = ByName.at(nameOf(Part));
             return Part.isHidden() ||
                    (Same.Now <= Same.Old.size() &&
                     any_of(Same.Old, [&](const Finding *Old) {
                       return Severity(*Old).growthTo(Part).empty();
                     }));
           });
  }

  /// How \p F has grown, or "" if it has not. Nothing if it is new.
  std::optional<std::string> growthOf(const Finding &F) const {
    for (const Finding &Part : F.parts())
      if (std::optional<std::string> Growth = growthOfPart(Part);
          Growth != "" && !Part.isHidden())
        return Growth;
    return "";
  }

private:
  struct Namesakes {
    std::vector<const Finding *> Old;
    size_t Now = 0;
  };
  using Name = std::array<std::string, 4>;

  Name nameOf(const Finding &F) const {
    Name Own = F.name();
    Own.front() = Changed.newName(Own.front());
    return Own;
  }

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
  std::map<Name, Namesakes> ByName;
  std::set<Location> Places;
  /// The kernels that have lost a warning.
  StringSet<> Mended;
};

} // namespace

void keepNewFindings(Report &R, ArrayRef<Finding> All, const Changes &Changed,
                     const std::string &Revision, const Project &Linted,
                     const RunOptions &Given, Arguments &Remarks) {
  if (R.Findings.empty())
    return;
  Overlay Earlier{Changed.oldTexts(), Changed.oldLinks()};
  // The cache may lie in the work tree, and has the programs of Python files.
  const std::string Stored = canonicalPath(Cache::defaultFolder());
  for (auto It = Earlier.Texts.begin(); It != Earlier.Texts.end();)
    It = isBelow(It->first, Stored) ? Earlier.Texts.erase(It) : std::next(It);
  Expected<Report> Old = lintProject(Linted.Jobs, Given, Earlier);
  if (!Old) {
    Remarks.push_back("every finding counts as new, because '" + Revision +
                      "' cannot be linted: " + toString(Old.takeError()));
    return;
  }

  const OldFindings Before(*Old, All, Changed);
  const size_t Count = R.Findings.size();
  for (Finding &F : std::exchange(R.Findings, {})) {
    if (Before.isBesideMend(F))
      continue;
    if (!Before.isEdited(F)) {
      const std::optional<std::string> Growth = Before.growthOf(F);
      if (Growth == "")
        continue;
      F.Remarks.push_back(
          {F.At, Growth ? "this is worse than at '" + Revision + "': " + *Growth
                        : "this is new since '" + Revision +
                              "', because of an edit elsewhere"});
    }
    R.Findings.push_back(std::move(F));
  }
  if (Count > R.Findings.size())
    Remarks.push_back(formatv("left out {0} that '{1}' has too",
                              counted(Count - R.Findings.size(), "finding"),
                              Revision));
}

} // namespace warplint
