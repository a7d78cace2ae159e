#include "output/Formats.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;

namespace warplint {

static void printSource(const Location &At, Sources &Files, raw_ostream &Out) {
  constexpr size_t Longest = 240;
  const StringRef Line = Files.line(At);
  if (Line.empty() || Line.size() > Longest)
    return;
  std::string Indent;
  for (const char C : asUtf8(Line.take_front(At.Column - 1)))
    if ((C & 0xC0) != 0x80)
      Indent += C == '\t' ? '\t' : ' ';
  Out << format("%5u | ", At.Line) << printable(Line) << "\n      | " << Indent;
  WithColor(Out, raw_ostream::GREEN, /*Bold=*/true) << "^";
  Out << "\n";
}

void printText(const Report &R, Sources &Files, raw_ostream &Out) {
  for (const Finding &F : R.Findings) {
    WithColor(Out, raw_ostream::SAVEDCOLOR, true) << Files.place(F.At) << ": ";
    WithColor::warning(Out)
        << printable(messageOf(F)) << " [" << F.Check << "]\n";
    printSource(F.At, Files, Out);
    std::vector<Note> Notes = notesOf(F);
    if (F.Measured)
      Notes.insert(Notes.begin(), {F.At, F.Measured->summary()});
    if (F.Repair.Edits)
      Notes.push_back(
          {F.At, (F.Repair.isSafe() ? "--fix will " : "--unsafe-fixes will ") +
                     F.Repair.summary()});
    for (const Note &N : Notes) {
      Out << Files.place(N.At) << ": ";
      WithColor(Out, raw_ostream::CYAN) << "note: ";
      Out << printable(N.Message) << "\n";
    }
  }
  if (!R.Unexplained || R.Unexplained->empty())
    return;
  Out << "\nCostly lines that no check explains:\n";
  for (const CostlyLine &Line : *R.Unexplained) {
    Out << Files.place(Line.At) << ": ";
    WithColor::remark(Out) << printable("in '" + Line.Kernel + "', " +
                                        Line.Measured.Text)
                           << "\n";
    printSource(Line.At, Files, Out);
  }
}

} // namespace warplint
