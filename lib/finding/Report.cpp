#include "finding/Report.h"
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

std::string Fix::assumption() const {
  return llvm::join(Assumptions, ", and that ");
}

const std::string &Estimate::bound(double Unit::*When) const {
  return llvm::max_element(
             Units,
             [&](const Unit &A, const Unit &B) { return A.*When < B.*When; })
      ->Name;
}

void sortFindings(std::vector<Finding> &Findings, bool ByGain) {
  llvm::sort(Findings, [&](const Finding &A, const Finding &B) {
    if (ByGain && A.Pays.Gain != B.Pays.Gain)
      return A.Pays.Gain > B.Pays.Gain;
    return std::tie(A.At, A.Check, A.Message) <
           std::tie(B.At, B.Check, B.Message);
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

template <typename T> static void sortUnique(std::vector<T> &Places) {
  llvm::sort(Places);
  Places.erase(llvm::unique(Places), Places.end());
}

static void absorb(Finding &Known, Finding More) {
  auto Rank = [](const Finding &F) {
    return std::tuple(F.Filtered, F.Hidden, F.Pedantic, F.Minor, -F.Pays.Gain);
  };
  if (Rank(More) < Rank(Known))
    std::swap(Known, More);
  llvm::append_range(Known.Sites, More.Sites);
  if (More.Runs.PerWarp > Known.Runs.PerWarp)
    Known.Runs = More.Runs;
  if (Known.Pedantic != More.Pedantic)
    return;
  if (Known.Parts.empty() && !More.Parts.empty())
    Known.Parts = {Known};
  for (const Finding &Part :
       Known.Parts.empty() ? llvm::ArrayRef<Finding>() : More.parts()) {
    const auto Same = llvm::find_if(Known.Parts, [&](const Finding &Own) {
      return Own.Subject == Part.Subject && Own.Cause == Part.Cause;
    });
    if (Same == Known.Parts.end())
      Known.Parts.push_back(Part);
    else
      absorb(*Same, Part);
  }
  llvm::append_range(Known.Kernels, More.Kernels);
  if (Known.Minor != More.Minor)
    return;
  for (const auto &[Name, Figure] : More.Size)
    Known.Size[Name] = std::max(Known.Size[Name], Figure);
  if (!Known.Repair.Edits.empty() && Known.Repair.Edits != More.Repair.Edits)
    Known.Repair.refuse(More.Repair.Obstacle.Message.empty()
                            ? Note{More.At, "another unit needs another edit"}
                            : More.Repair.Obstacle);
  for (const std::string &Clause : More.Repair.Assumptions)
    if (!Known.Repair.Edits.empty() &&
        !llvm::is_contained(Known.Repair.Assumptions, Clause))
      Known.Repair.Assumptions.push_back(Clause);
}

// A build may compile one file in several ways.
static void absorb(FileResult &Known, FileResult More) {
  if (More.Outcome > Known.Outcome)
    std::swap(Known, More);
  Known.Kernels = std::max(Known.Kernels, More.Kernels);
}

Report merge(std::vector<Report> Units) {
  std::map<std::tuple<std::string, std::string, Location>, Finding> Causes,
      Latent;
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

  for (Report &Unit : Units) {
    llvm::erase_if(Unit.Findings,
                   [&](const Finding &F) { return IsUsed(F.Tried); });
    for (Finding &F : Unit.Findings)
      if (const auto [It, New] =
              Causes.try_emplace({F.Check, F.Subject, F.Cause}, F);
          !New)
        absorb(It->second, std::move(F));
    for (const Finding &F : Unit.Latent)
      Latent.try_emplace({F.Check, F.Subject, F.Cause}, F);
    for (FileResult &F : Unit.Files)
      if (const auto [It, New] = Files.try_emplace(F.File, F); !New)
        absorb(It->second, std::move(F));
  }

  for (auto &[Cause, F] : Causes) {
    sortUnique(F.Sites);
    sortUnique(F.Kernels);
    All.Findings.push_back(std::move(F));
  }
  for (auto &[Cause, F] : Latent)
    if (!Causes.count(Cause))
      All.Latent.push_back(std::move(F));
  llvm::sort(All.Findings, [](const Finding &A, const Finding &B) {
    return std::tie(A.At, A.Check, A.Subject, A.Cause) <
           std::tie(B.At, B.Check, B.Subject, B.Cause);
  });
  llvm::append_range(All.Files, llvm::make_second_range(Files));
  return All;
}

} // namespace warplint
