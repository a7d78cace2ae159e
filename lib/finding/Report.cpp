#include "finding/Report.h"
#include "finding/Merge.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include <map>
#include <set>

namespace warplint {

llvm::StringRef nameOf(Status S) {
  return S == Status::Ok ? "ok" : S == Status::Partial ? "partial" : "failed";
}

llvm::StringRef nameOf(Verdict V) {
  static constexpr std::array Names = {"confirmed", "not-measurable", "not-run",
                                       "refuted"};
  return Names[static_cast<size_t>(V)];
}

void sortFindings(std::vector<Finding> &Findings, SortKey By) {
  llvm::sort(Findings, [&](const Finding &A, const Finding &B) {
    if (By != SortKey::Place && A.isBug() != B.isBug())
      return A.isBug();
    if (By == SortKey::SavedTime && A.savedShare() != B.savedShare())
      return A.savedShare() > B.savedShare();
    if (By != SortKey::Place && A.gain() != B.gain())
      return A.gain() > B.gain();
    return std::tie(A.At, A.Check, A.Problem) <
           std::tie(B.At, B.Check, B.Problem);
  });
}

std::string FileResult::reason() const {
  return llvm::join(
      llvm::map_range(Gaps,
                      [](const Note &N) { return llvm::StringRef(N.Message); }),
      "; ");
}

bool Report::complete() const {
  return llvm::all_of(
      Files, [](const FileResult &F) { return F.Outcome == Status::Ok; });
}

std::vector<Note> Report::gaps() const {
  std::vector<Note> Result;
  std::set<Note> Seen;
  for (const FileResult &File : Files)
    for (const Note &Gap : File.Gaps) {
      const bool Missing = llvm::any_of(
          File.MissingHeaders, [&](const Note &H) { return H.At == Gap.At; });
      if (Seen.insert({Missing ? Location() : Gap.At, Gap.Message}).second)
        Result.push_back(Gap);
    }
  return Result;
}

std::vector<Location> Report::unanalysedTemplates() const {
  std::vector<Location> Result;
  std::set_difference(UnusedTemplates.begin(), UnusedTemplates.end(),
                      TriedTemplates.begin(), TriedTemplates.end(),
                      std::back_inserter(Result));
  return Result;
}

Report failedReport(llvm::StringRef File, std::string Reason) {
  Report Result;
  FileResult &Failed = Result.Files.emplace_back();
  Failed.File = File;
  Failed.Outcome = Status::Failed;
  Failed.Gaps.push_back({{Failed.File, 1, 1}, std::move(Reason)});
  return Result;
}

// A build may compile one file in several ways.
static void absorb(FileResult &Known, FileResult More) {
  if (More.Outcome > Known.Outcome)
    std::swap(Known, More);
  Known.Kernels = std::max(Known.Kernels, More.Kernels);
}

Report merge(std::vector<Report> Units) {
  std::map<std::string, FileResult> Files;
  Report All;
  for (const auto List : Report::Places) {
    for (const Report &Unit : Units)
      llvm::append_range(All.*List, Unit.*List);
    sortUnique(All.*List);
  }
  for (const Report &Unit : Units) {
    llvm::append_range(All.NotLinted, Unit.NotLinted);
    llvm::append_range(All.Analysed, Unit.Analysed);
  }
  sortUnique(All.Analysed);
  sortUnique(All.NotLinted);
  auto IsUsed = [&](const Location &At) {
    return llvm::binary_search(All.UsedTemplates, At);
  };
  llvm::erase_if(All.UnusedTemplates, IsUsed);
  llvm::erase_if(All.TriedTemplates, IsUsed);
  llvm::erase_if(All.DroppedKernels, [&](const Location &At) {
    return llvm::binary_search(All.KeptKernels, At);
  });

  std::set<Note> Dumped;
  for (Report &Unit : Units) {
    for (Finding &F : Unit.Findings)
      if (!IsUsed(F.Tried))
        All.Findings.push_back(std::move(F));
    llvm::append_range(All.Recorded, Unit.Recorded);
    llvm::move(Unit.Outlines, std::back_inserter(All.Outlines));
    for (Note &Model : Unit.Models)
      if (Dumped.insert(Model).second)
        All.Models.push_back(std::move(Model));
    for (FileResult &F : Unit.Files)
      if (const auto [It, New] = Files.try_emplace(F.File, F); !New)
        absorb(It->second, std::move(F));
  }

  All.Findings = conclude(std::move(All.Findings));
  llvm::append_range(All.Files, llvm::make_second_range(Files));
  return All;
}

} // namespace warplint
