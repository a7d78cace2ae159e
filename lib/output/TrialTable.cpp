#include "output/Formats.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Locale.h"

using namespace llvm;

namespace warplint {

static std::string gainText(double Gain) {
  return Gain == 0 ? "-"
                   : formatv(Gain < 10 ? "{0:F2}x" : "{0:F0}x", Gain).str();
}

std::array<std::string, TrialColumns.size()> cellsOf(const TriedEdit &Row,
                                                     const Sources &Files) {
  // What a wrong edit would save is of no use.
  const bool Counts = Row.Measured > 1 && Row.Are < wire::Results::Different &&
                      Row.SavedNanoseconds > 0;
  return {Row.Kernel.empty() ? "-" : Row.Kernel,
          Row.Check.empty() ? Row.Edit
                            : formatv("{0}:{1}: {2}", Files.path(Row.At.File),
                                      Row.At.Line, Row.Edit)
                                  .str(),
          gainText(Row.Predicted),
          gainText(Row.Measured),
          Counts ? durationText(Row.SavedNanoseconds) + " (" +
                       shareText(Row.SavedShare) + ")"
                 : "-",
          nameOf(Row.Are).str() + (Row.Applied ? ", applied" : "")};
}

void printTrials(ArrayRef<TriedEdit> Rows, const Sources &Files,
                 raw_ostream &Out) {
  std::vector<std::array<std::string, TrialColumns.size()>> Lines(1);
  copy(TrialColumns, Lines.front().begin());
  for (const TriedEdit &Row : Rows)
    transform(cellsOf(Row, Files), Lines.emplace_back().begin(), printable);
  std::array<int, TrialColumns.size()> Widths = {};
  for (const auto &Line : Lines)
    for (const auto &[Cell, Width] : zip(Line, Widths))
      Width = std::max(Width, sys::locale::columnWidth(Cell));
  for (const auto &[I, Line] : enumerate(Lines)) {
    for (const auto &[Cell, Width] : zip(drop_end(Line), Widths))
      (Out << Cell).indent(Width - sys::locale::columnWidth(Cell) + 2);
    Out << Line.back() << "\n";
    if (I && !Rows[I - 1].reason().empty())
      Out << "  " << printable(Rows[I - 1].reason()) << "\n";
  }
}

} // namespace warplint
