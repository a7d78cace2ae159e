#include "engine/Joined.h"
#include "engine/Wording.h"

namespace warplint {

/// The sites list them all.
constexpr size_t MaxNotedParts = 5;

/// The edits of all parts that have some, or else the first refusal.
static SharedRepair joinRepairs(llvm::ArrayRef<Warning> Parts) {
  SharedRepair Refused;
  Repair All;
  llvm::SmallPtrSet<const Repair *, 4> Seen;
  std::set<
      std::tuple<clang::SourceLocation, clang::SourceLocation, std::string>>
      Made;
  for (const Warning &Part : Parts) {
    const Repair *Own = Part.Repair.get();
    if (!Own || !Seen.insert(Own).second)
      continue;
    if (Own->Edits.empty()) {
      Refused = Refused ? Refused : Part.Repair;
      continue;
    }
    if (!llvm::StringRef(All.Description).contains(Own->Description))
      All.Description += (All.Edits.empty() ? "" : ", and ") + Own->Description;
    All.Holds.add(Own->Holds);
    for (const clang::FixItHint &Edit : Own->Edits)
      if (Made.emplace(Edit.RemoveRange.getBegin(), Edit.RemoveRange.getEnd(),
                       Edit.CodeToInsert)
              .second)
        All.Edits.push_back(Edit);
  }
  return All.Edits.empty() ? Refused : std::make_shared<Repair>(std::move(All));
}

static Warning join(std::vector<Warning> Parts) {
  llvm::sort(Parts, [](const Warning &A, const Warning &B) {
    return std::tuple(A.rank(), A.Location, A.cause()) <
           std::tuple(B.rank(), B.Location, B.cause());
  });
  Warning All = Parts.front();
  for (const auto &[I, Part] : llvm::enumerate(llvm::drop_begin(Parts))) {
    llvm::append_range(All.Sites, Part.Sites);
    All.Kernels.insert(Part.Kernels.begin(), Part.Kernels.end());
    All.keepBetterPayoff(Part);
    if (I < MaxNotedParts)
      All.note(Part.Location,
               Part.Subject == All.Subject
                   ? "this is another"
                   : "the same edit serves '" + Part.Subject + "'");
  }
  All.Repair = joinRepairs(Parts);
  for (Warning &Part : Parts)
    Part.Repair.reset();
  All.Message +=
      formatv("; one edit ends this and {0:N} more like it", Parts.size() - 1);
  All.Parts = std::move(Parts);
  return All;
}

std::vector<Warning> joinByEdit(std::vector<Warning> All) {
  std::vector<std::vector<Warning>> Groups;
  std::map<std::pair<clang::SourceLocation, decltype(Warning::Edit)>, size_t>
      Places;
  for (Warning &W : All) {
    const size_t Place =
        W.Edit ? Places
                     .try_emplace({W.Function->getLocation(), W.Edit},
                                  Groups.size())
                     .first->second
               : Groups.size();
    Groups.resize(std::max(Groups.size(), Place + 1));
    Groups[Place].push_back(std::move(W));
  }
  std::vector<Warning> Result;
  Result.reserve(Groups.size());
  for (std::vector<Warning> &Parts : Groups)
    Result.push_back(Parts.size() == 1 ? std::move(Parts.front())
                                       : join(std::move(Parts)));
  return Result;
}

} // namespace warplint
