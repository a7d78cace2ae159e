// The page has a block for each launch and source file: rows that name the file
// and the function, a header, and then each source line with its instructions.
// A table with a row for each launch of the program may follow.

#include "confirm/Profile.h"
#include "record/KernelNames.h"
#include "support/Text.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;

namespace warplint {
namespace {

using Row = SmallVector<StringRef, 0>;

/// ncu quotes each field, and escapes nothing in the second, which is source
/// text. So that one is what the other \p Count - 1 leave over.
Row splitRow(StringRef Line, size_t Count) {
  constexpr StringLiteral Between = R"(",")";
  if (!Line.consume_front("\"") || !Line.consume_back("\""))
    return {};
  auto [First, Rest] = Line.split(Between);
  Row Fields;
  for (; Fields.size() + 2 < Count && Rest.contains(Between);
       Rest = Rest.rsplit(Between).first)
    Fields.push_back(Rest.rsplit(Between).second);
  append_values(Fields, Rest, First);
  std::reverse(Fields.begin(), Fields.end());
  return Fields;
}

std::string opcodeOf(StringRef Sass) {
  Sass = Sass.ltrim();
  if (Sass.starts_with("@"))
    Sass = Sass.split(' ').second.ltrim();
  return Sass.take_while(isAlnum).str();
}

/// Whether \p Line has lost ncu's quotes or commas, or gained empty cells. A
/// spreadsheet also rewrites numbers and source text, so it cannot be undone.
bool isFromSpreadsheet(StringRef Line) {
  if (Line.consume_front(R"("File Path")"))
    return Line.find_first_of(";\t") == 0 || Line.ends_with(",") ||
           Line.ends_with(R"(,"")");
  return Line.starts_with("File Path") || Line.starts_with("\xFF\xFE") ||
         Line.drop_while(isDigit).starts_with(R"(,")");
}

/// Digits are grouped as the recording machine's locale has it.
uint64_t numberIn(StringRef Text) {
  std::string Digits;
  copy_if(Text, std::back_inserter(Digits), isDigit);
  uint64_t Count = 0;
  return to_integer(Digits, Count, 10) ? Count : 0;
}

/// Of "(256, 1, 1)". A side that cannot be is 0.
std::array<int64_t, 3> sidesIn(StringRef Text, uint64_t Most) {
  std::array<int64_t, 3> Sides = {};
  for (int64_t &Side : Sides) {
    const uint64_t Number = numberIn(Text.split(", ").first);
    Side = Number <= Most ? Number : 0;
    Text = Text.split(", ").second;
  }
  return Sides;
}

class Reader {
public:
  /// False if \p Text is only the start of a row.
  bool read(StringRef Text) {
    const bool Heads = Text.starts_with(R"("Line No")");
    if (Text.starts_with(R"("ID",)") || !TimeHeader.empty())
      return readTime(splitRow(Text, SIZE_MAX));
    const Row Fields = splitRow(Text, Heads ? SIZE_MAX : Header.size());
    if (Fields.empty())
      return false;
    if (Fields[0] == "File Path") {
      File = Fields[1];
      Header.clear();
    } else if (Fields[0] == "Function Name") {
      Function = Fields[1];
    } else if (Heads) {
      Header = Fields;
      InBlock.clear();
      Awaited = 1;
    } else if (Fields.size() < Header.size()) {
      return false;
    } else if (!Header.empty() && to_integer(Fields[0], Line, 10)) {
      auto &Lines = Result.Text[File];
      if (!Fields[1].empty())
        Lines[Line] = Fields[1];
      Awaited = count(Fields, "Instructions Executed");
    } else if (!Header.empty()) {
      readInstruction(Fields);
    }
    return true;
  }

  Expected<Profile> finish() {
    if (!File.empty() &&
        (Header.empty() || Awaited || (HasCounters && !Ended.count(Function))))
      return createStringError("it is cut short; export or copy it again");
    if (Counted.empty())
      return createStringError(
          "it has no instructions by source line; build with -lineinfo, and "
          "export with '--page source --print-source cuda,sass --csv'");
    if (!HasCounters)
      return createStringError(
          "it has no counters; record it with '--section "
          "SourceCounters', from a run that does not fault");
    // Each file that lists an instruction lists all its counts.
    for (auto &[Key, ByFile] : Counted) {
      Instruction &Whole =
          Result.Instructions.emplace_back(ByFile.begin()->second);
      for (const auto &[Name, Part] : ByFile)
        Whole.Lines.insert(Part.Lines.begin(), Part.Lines.end());
    }
    const auto Kernels = make_second_range(Launched);
    Result.Launches =
        std::make_shared<Record>(Record::Device{"", Architecture, 0, 0},
                                 std::vector(Kernels.begin(), Kernels.end()));
    return std::move(Result);
  }

private:
  bool readTime(const Row &Fields) {
    if (TimeHeader.empty())
      TimeHeader = Fields;
    auto Cell = [&](StringRef Column) {
      const size_t At = find(TimeHeader, Column) - TimeHeader.begin();
      return At < Fields.size() ? Fields[At] : "";
    };
    if (Cell("Metric Name") == "gpu__time_duration.sum" &&
        is_contained({"ns", "nsecond"}, Cell("Metric Unit"))) {
      KernelTime &Own = Result.Times[plainKernelName(Cell("Kernel Name"))];
      ++Own.Launches;
      const uint64_t Nanoseconds = numberIn(Cell("Metric Value"));
      Own.Nanoseconds += Nanoseconds;
      Architecture = numberIn(Cell("CC"));
      RecordedLaunch L{sidesIn(Cell("Grid Size"), INT32_MAX),
                       sidesIn(Cell("Block Size"), MaxBlockThreads),
                       0,
                       {},
                       1,
                       Nanoseconds};
      if (!is_contained(L.Grid, 0) && !is_contained(L.Block, 0) &&
          product_of(L.Block) <= MaxBlockThreads) {
        RecordedKernel &K = Launched[Cell("Kernel Name")];
        K.Name = Cell("Kernel Name");
        ++K.Count;
        K.Nanoseconds += Nanoseconds;
        K.Launches.push_back(std::move(L));
      }
    }
    return !Cell("Metric Value").empty();
  }

  uint64_t count(const Row &Fields, StringRef Column) const {
    const auto *It = find(Header, Column);
    return It == Header.end() ? 0 : numberIn(Fields[It - Header.begin()]);
  }

  void readInstruction(const Row &Fields) {
    const size_t Address = find(Header, "Address") - Header.begin();
    if (Address + 1 >= Header.size() || !Fields[Address].starts_with("0x"))
      return;
    const uint64_t Executed = count(Fields, "Instructions Executed");
    Awaited -= std::min(Awaited, Executed);
    Instruction &I = Counted[{Function, Fields[Address]}][File];
    I.Lines.emplace(File, Line);
    // A row is repeated for each line that it was inlined through, and more.
    if (!InBlock.insert(Fields[Address]).second)
      return;
    I.Kernel = plainKernelName(Function);
    I.Opcode = opcodeOf(Fields[Address + 1]);
    I.Width = count(Fields, "Access Size") / 8;
    I.Executed += Executed;
    if (I.Opcode == "EXIT")
      Ended.insert(Function);
    I.Global.Actual += count(Fields, "L2 Theoretical Sectors Global");
    I.Global.Ideal += count(Fields, "L2 Theoretical Sectors Global Ideal");
    I.Shared.Actual += count(Fields, "L1 Wavefronts Shared");
    I.Shared.Ideal += count(Fields, "L1 Wavefronts Shared Ideal");
    I.Local.Actual += count(Fields, "L2 Theoretical Sectors Local");
    HasCounters |= I.Executed > 0;
  }

  std::string File;
  StringRef Function;
  Row Header, TimeHeader;
  unsigned Line = 0;
  /// The executions in this line's row that its instructions have yet to show.
  uint64_t Awaited = 0;
  std::set<StringRef> InBlock;
  /// The functions whose last instruction has come.
  std::set<StringRef> Ended;
  bool HasCounters = false;
  /// By function and address, and then by file.
  std::map<std::pair<StringRef, StringRef>, std::map<std::string, Instruction>>
      Counted;
  std::map<StringRef, RecordedKernel> Launched;
  int64_t Architecture = 0;
  Profile Result;
};

} // namespace

Expected<Profile> parseProfile(StringRef Csv) {
  Csv = withoutBom(Csv);
  Reader Page;
  unsigned Number = 0;
  for (StringRef Line : split(Csv, '\n')) {
    ++Number;
    Line = Line.rtrim('\r');
    if (isFromSpreadsheet(Line))
      return createStringError("it was saved again by another program, such as "
                               "a spreadsheet; use the file as ncu wrote it");
    // ncu's own messages are not quoted.
    if (Line.starts_with("\"") && !Page.read(Line))
      return createStringError("it is cut short in row " + Twine(Number) +
                               "; export or copy it again");
  }
  return Page.finish();
}

} // namespace warplint
