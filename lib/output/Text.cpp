#include "output/Formats.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace warplint {

constexpr size_t LongestLine = 240;

static void printSource(const Location &At, Sources &Files, raw_ostream &Out) {
  const StringRef Line = Files.line(At);
  if (Line.empty() || Line.size() > LongestLine)
    return;
  std::string Indent;
  for (const char C : asUtf8(Line.take_front(At.Column - 1)))
    if ((C & 0xC0) != 0x80)
      Indent += C == '\t' ? '\t' : ' ';
  Out << format("%5u | ", At.Line) << printable(Line) << "\n      | " << Indent;
  WithColor(Out, raw_ostream::GREEN, /*Bold=*/true) << "^";
  Out << "\n";
}

static std::string fixFlag(const Finding &F) {
  return F.Repair.isSafe() ? "--fix" : "--unsafe-fixes";
}

static void printNotes(const Finding &F, Sources &Files, raw_ostream &Out) {
  printSource(F.At, Files, Out);
  std::vector<Note> Notes = notesOf(F);
  if (F.Measured)
    Notes.insert(Notes.begin(), {F.At, F.Measured->summary()});
  if (F.Repair.Edits)
    Notes.push_back({F.At, fixFlag(F) + " will " + F.Repair.summary()});
  else if (const Note &Why = F.Repair.Obstacle; !Why.Message.empty())
    Notes.push_back({Why.At, "there is no edit to " + F.Repair.Description +
                                 ", as " + Why.Message});
  for (const Note &N : Notes) {
    Out << Files.place(N.At) << ": ";
    WithColor(Out, raw_ostream::CYAN) << "note: ";
    Out << printable(N.Message) << "\n";
  }
}

static void printHelp(const Finding &F, Sources &Files, raw_ostream &Out) {
  auto Line = [&](StringRef Label, const std::string &Text) {
    WithColor(Out << "  ", raw_ostream::CYAN) << Label << ": ";
    Out << printable(Text) << "\n";
  };
  if (const StringRef Code = Files.line(F.At).trim();
      !Code.empty() && Code.size() <= LongestLine)
    Out << format("%5u | ", F.At.Line) << printable(Code) << "\n";
  if (F.Measured)
    Line("note", F.Measured->summary());
  // Why the gate fails on it.
  for (const Note &Why : F.Remarks)
    Line("note", Why.Message);
  const auto [At, Advice] = helpFor(F);
  if (Advice.empty())
    return;
  const std::string Place =
      At.File != F.At.File   ? "at " + Files.place(At) + ", "
      : At.Line != F.At.Line ? "at line " + std::to_string(At.Line) + ", "
                             : "";
  Line("help",
       Place + Advice +
           (F.Repair.Edits ? " (" + fixFlag(F) + " has the edit)" : ""));
}

void printText(const Report &R, Detail Wanted, Sources &Files,
               raw_ostream &Out) {
  for (const Finding &F : R.Findings) {
    WithColor(Out, raw_ostream::SAVEDCOLOR, true) << Files.place(F.At) << ": ";
    const std::string Name = "'" + F.Kernel + "'", Message = messageOf(F);
    const bool Named = StringRef(Message).starts_with(Name + " is launched");
    WithColor::warning(Out)
        << printable(Named ? Message
                           : (Twine("in ") + Name + ", " + Message).str())
        << " [" << F.Check << "]\n";
    if (Wanted == Detail::Notes)
      printNotes(F, Files, Out);
    else if (Wanted == Detail::Help)
      printHelp(F, Files, Out);
  }
  if (!R.Unexplained || R.Unexplained->empty())
    return;
  Out << "\nCostly lines that no check explains:\n";
  for (const CostlyLine &Line : *R.Unexplained) {
    Out << Files.place(Line.At) << ": ";
    WithColor::remark(Out) << printable("in '" + Line.Kernel + "', " +
                                        Line.Measured.Text)
                           << "\n";
    if (Wanted != Detail::OneLine)
      printSource(Line.At, Files, Out);
  }
}

} // namespace warplint
