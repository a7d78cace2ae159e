// The ways to print a report. None of them skips hidden findings: the caller
// takes those out first.

#ifndef WARPLINT_OUTPUT_FORMATS_H
#define WARPLINT_OUTPUT_FORMATS_H

#include "finding/Message.h"
#include "finding/Sources.h"
#include "llvm/Support/raw_ostream.h"

namespace warplint {

struct RuleHelp {
  llvm::StringRef Name, Summary, Markdown;
  /// What it costs, for services that filter by tag.
  std::vector<llvm::StringRef> Tags;
};

enum class Detail : uint8_t {
  OneLine,
  /// The source, and one line of help.
  Help,
  /// The source, and every note.
  Notes,
};

void printText(const Report &R, Detail Wanted, Sources &Files,
               llvm::raw_ostream &Out);
void printJson(const Report &R, const Sources &Files, llvm::raw_ostream &Out);
/// One page that needs no other file.
void printHtml(const Report &R, Sources &Files, llvm::raw_ostream &Out);

/// The table of `warplint try`.
constexpr std::array TrialColumns = {"kernel",   "edit",  "predicted",
                                     "measured", "saves", "results"};
std::array<std::string, TrialColumns.size()> cellsOf(const TriedEdit &Row,
                                                     const Sources &Files);
void printTrials(llvm::ArrayRef<TriedEdit> Rows, const Sources &Files,
                 llvm::raw_ostream &Out);

/// Markdown for GitHub's page of a run.
void printJobSummary(const Report &R, const Sources &Files,
                     llvm::raw_ostream &Out);

/// In these three, what was not analysed is an error unless \p AllowPartial.
void printSarif(const Report &R, Sources &Files, llvm::ArrayRef<RuleHelp> Rules,
                bool AllowPartial, llvm::raw_ostream &Out);
void printGitHub(const Report &R, const Sources &Files, bool AllowPartial,
                 llvm::raw_ostream &Out);
void printGitLab(const Report &R, const Sources &Files, bool AllowPartial,
                 llvm::raw_ostream &Out);

} // namespace warplint

#endif
