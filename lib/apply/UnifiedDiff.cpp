#include "apply/UnifiedDiff.h"
#include "llvm/Support/FormatVariadic.h"
#include <filesystem>

using namespace llvm;

namespace warplint {

namespace {

constexpr size_t ContextLines = 3;

using Lines = std::vector<std::string>;

/// Replaces the old lines from First up to End, counted from 0.
struct Block {
  size_t First = 0, End = 0;
  Lines New;
};

/// Each keeps its ending.
Lines linesOf(StringRef Text) {
  Lines Result;
  for (; !Text.empty(); Text = Text.drop_front(Result.back().size()))
    Result.push_back(Text.take_front(Text.split('\n').first.size() + 1).str());
  return Result;
}

std::vector<Block> blocksOf(const Rewrite &Change, const Lines &Old) {
  std::vector<size_t> Starts = {0};
  for (const std::string &Line : Old)
    Starts.push_back(Starts.back() + Line.size());
  auto LineAt = [&](size_t Offset) {
    return std::min<size_t>(upper_bound(Starts, Offset) - Starts.begin(),
                            Old.size()) -
           1;
  };
  std::vector<Block> Blocks;
  for (const Edit &E : Change.Edits) {
    if (Blocks.empty() || LineAt(E.Begin) > Blocks.back().End)
      Blocks.push_back({LineAt(E.Begin), 0, {}});
    Blocks.back().End = LineAt(E.End) + 1;
  }
  for (Block &B : Blocks) {
    B.New = linesOf(Change.after(Starts[B.First], Starts[B.End]));
    for (; B.First < B.End && !B.New.empty() && B.New.back() == Old[B.End - 1];
         --B.End)
      B.New.pop_back();
    for (; B.First < B.End && !B.New.empty() && B.New.front() == Old[B.First];
         ++B.First)
      B.New.erase(B.New.begin());
  }
  return Blocks;
}

void printLines(char Sign, ArrayRef<std::string> Text, raw_ostream &Out) {
  for (const std::string &Line : Text)
    Out << Sign << Line
        << (Line.back() == '\n' ? "" : "\n\\ No newline at end of file\n");
}

/// Quoted as git does. Its tab lets `patch` read a name with spaces.
void printName(StringRef Mark, StringRef Name, raw_ostream &Out) {
  Out << Mark;
  if (none_of(Name,
              [](unsigned char C) { return C < ' ' || C == '"' || C == '\\'; }))
    Out << Name << (Name.contains(' ') ? "\t\n" : "\n");
  else
    (Out << '"').write_escaped(Name) << "\"\n";
}

void printHunks(const Rewrite &Change, raw_ostream &Out) {
  const Lines Old = linesOf(Change.Before);
  const std::vector<Block> Blocks = blocksOf(Change, Old);
  size_t Shift = 0;
  for (ArrayRef<Block> Rest = Blocks; !Rest.empty();) {
    const size_t First = Rest[0].First - std::min(Rest[0].First, ContextLines);
    const size_t NewFirst = First + Shift;
    std::string Body;
    raw_string_ostream Hunk(Body);
    size_t At = First;
    do {
      const Block &B = Rest.consume_front();
      printLines(' ', ArrayRef(Old).slice(At, B.First - At), Hunk);
      printLines('-', ArrayRef(Old).slice(B.First, B.End - B.First), Hunk);
      printLines('+', B.New, Hunk);
      Shift += B.New.size() - (B.End - B.First);
      At = B.End;
    } while (!Rest.empty() && Rest[0].First <= At + 2 * ContextLines);
    const size_t End = std::min(At + ContextLines, Old.size());
    printLines(' ', ArrayRef(Old).slice(At, End - At), Hunk);
    Out << formatv("@@ -{0},{1} +{2},{3} @@\n", First + 1, End - First,
                   NewFirst + 1, End + Shift - NewFirst)
        << Body;
  }
}

} // namespace

void printUnifiedDiff(const Rewrites &Files, StringRef Folder,
                      raw_ostream &Out) {
  for (const auto &[Path, Change] : Files) {
    const std::string Name =
        std::filesystem::path(Path).lexically_proximate(Folder.str());
    printName("--- ", "a/" + Name, Out);
    printName("+++ ", "b/" + Name, Out);
    printHunks(Change, Out);
  }
}

} // namespace warplint
