// GitHub's workflow commands and GitLab's Code Quality report.

#include "finding/Fingerprint.h"
#include "output/Formats.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include <set>

using namespace llvm;

namespace warplint {

constexpr StringLiteral NotAnalysed = "cuda-not-analysed";

/// Neither service has related locations, so the notes join the message.
static std::string withNotes(const Finding &F, const Sources &Files) {
  std::string Text = messageOf(F);
  if (F.Measured)
    Text += "\n" + F.Measured->summary();
  for (const Note &N : notesOf(F))
    Text += "\n" + (N.At == F.At ? "" : Files.place(N.At) + ": ") + N.Message;
  return asUtf8(Text);
}

static std::string escaped(StringRef Text, StringRef Special) {
  std::string Result;
  for (const char C : asUtf8(Text))
    Result +=
        Special.contains(C) ? "%" + toHex(StringRef(&C, 1)) : std::string(1, C);
  return Result;
}

void printGitHub(const Report &R, const Sources &Files, bool AllowPartial,
                 raw_ostream &Out) {
  auto Annotate = [&](StringRef Level, const Location &At, StringRef Title,
                      StringRef Text) {
    // The log shows the message alone, so that names the place too.
    Out << formatv("::{0} file={1},line={2},col={3},title={4}::{5}\n", Level,
                   escaped(Files.path(At.File), "%\r\n:,"), At.Line, At.Column,
                   Title,
                   escaped(Files.place(At) + ": " + Text.str(), "%\r\n"));
  };
  for (const Finding &F : R.Findings)
    Annotate(F.isPedantic() || F.refuted() ? "notice"
             : F.isBug()                   ? "error"
                                           : "warning",
             F.At, F.Check, withNotes(F, Files));
  for (const Note &Gap : R.gaps())
    Annotate(AllowPartial ? "notice" : "error", Gap.At, NotAnalysed,
             Gap.Message);
}

/// Character references are text to Markdown, whatever they stand for.
static std::string inert(StringRef Text) {
  std::string Result;
  for (const char C : printable(Text))
    Result += isPunct(C) && !StringRef(",'/-").contains(C)
                  ? "&#" + std::to_string(C) + ";"
                  : std::string(1, C);
  return Result;
}

void printJobSummary(const Report &R, const Sources &Files, raw_ostream &Out) {
  // GitHub drops a summary of over 1 MiB.
  constexpr size_t MaxBytes = 1000000;
  std::string Rows;
  size_t LeftOut = 0;
  auto Add = [&](const Location &At, StringRef Check, StringRef Message) {
    const std::string Row = formatv(
        "| {0} | {1} | {2} |\n", inert(Files.place(At)), Check, inert(Message));
    if (Rows.size() + Row.size() > MaxBytes)
      ++LeftOut;
    else
      Rows += Row;
  };
  for (const Note &Gap : R.gaps())
    Add(Gap.At, NotAnalysed, Gap.Message);
  for (const Finding &F : R.Findings)
    Add(F.At, F.Check, messageOf(F));
  Out << "\n### warplint\n\n"
      << (Rows.empty()
              ? "No findings.\n"
              : "| Place | Check | Message |\n| --- | --- | --- |\n" + Rows);
  if (LeftOut)
    Out << "\n" << LeftOut << " more are in the log.\n";
}

void printGitLab(const Report &R, const Sources &Files, bool AllowPartial,
                 raw_ostream &Out) {
  json::Array Issues;
  std::set<std::string> Listed;
  auto Add = [&](StringRef Severity, const Location &At, StringRef Check,
                 const std::string &Text, const std::string &Fingerprint) {
    if (Listed.insert(Fingerprint).second)
      Issues.push_back(json::Object{
          {"check_name", Check},
          {"description", Text},
          {"fingerprint", Fingerprint},
          {"severity", Severity},
          {"location",
           json::Object{{"path", asUtf8(Files.path(At.File))},
                        {"lines", json::Object{{"begin", At.Line}}}}}});
  };
  for (const Finding &F : R.Findings)
    Add(F.isPedantic() || F.refuted() ? "info"
        : F.isBug()                   ? "critical"
                                      : "major",
        F.At, F.Check, withNotes(F, Files), F.Fingerprint);
  for (const Note &Gap : R.gaps())
    Add(AllowPartial ? "info" : "critical", Gap.At, NotAnalysed,
        asUtf8(Gap.Message),
        fingerprint({Files.path(Gap.At.File), Gap.Message}));
  Out << formatv("{0:2}\n", json::Value(std::move(Issues)));
}

} // namespace warplint
