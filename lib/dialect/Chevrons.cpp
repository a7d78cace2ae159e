#include "dialect/Chevrons.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace warplint {
namespace {

/// The length of three \p Marks at the start of \p Text, with any blanks
/// between them; 0 if they are not there.
size_t chevronsAt(StringRef Text, StringRef Mark) {
  StringRef Rest = Text;
  for (int Count = 0; Count < 3; ++Count) {
    Rest = Count ? Rest.ltrim(" \t") : Rest;
    if (!Rest.consume_front(Mark))
      return 0;
  }
  return Text.size() - Rest.size();
}

/// Where the launch's configuration that starts at \p From ends, if it does.
size_t closingOf(StringRef Text, size_t From) {
  int Depth = 0;
  for (size_t At = From; At < Text.size() && Text[At] != ';'; ++At) {
    Depth += (Text[At] == '(') - (Text[At] == ')');
    if (const size_t Length = Depth ? 0 : chevronsAt(Text.substr(At), ">");
        Length && Text.substr(At + Length).ltrim(" \t\r\n\\").starts_with("("))
      return At;
  }
  return StringRef::npos;
}

/// Empty if there is nothing to join.
std::string joined(StringRef Text) {
  std::string Result;
  auto Join = [&](size_t At, StringRef Whole) {
    const size_t Length = chevronsAt(Text.substr(At), Whole.take_front());
    if (Length == Whole.size())
      return;
    if (Result.empty())
      Result = Text;
    Result.replace(At, Length, Whole.str().append(Length - Whole.size(), ' '));
  };
  for (size_t At = Text.find('<'); At != StringRef::npos;
       At = Text.find('<', At + 1)) {
    if (!chevronsAt(Text.substr(At), "<") ||
        Text.take_front(At).rtrim().ends_with("operator"))
      continue;
    const size_t End = closingOf(Text, At);
    if (End == StringRef::npos) {
      At = std::min(Text.find(';', At), Text.size());
      continue;
    }
    Join(At, "<<<");
    Join(At = End, ">>>");
  }
  return Result;
}

class Joiner : public PPCallbacks {
public:
  explicit Joiner(SourceManager &Sources) : Sources(Sources) {}

  void prepare(OptionalFileEntryRef File) {
    if (!File || !Seen.insert(*File).second)
      return;
    if (const auto Buffer = Sources.getMemoryBufferForFileOrNone(*File))
      if (const std::string Text = joined(Buffer->getBuffer()); !Text.empty())
        Sources.overrideFileContents(
            *File, llvm::MemoryBuffer::getMemBufferCopy(Text, File->getName()));
  }

  void InclusionDirective(SourceLocation, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (!SrcMgr::isSystem(Kind))
      prepare(File);
  }

private:
  SourceManager &Sources;
  /// A file that has been entered must keep its buffer.
  llvm::DenseSet<const FileEntry *> Seen;
};

} // namespace

void joinSplitChevrons(Preprocessor &PP) {
  SourceManager &Sources = PP.getSourceManager();
  auto Headers = std::make_unique<Joiner>(Sources);
  Headers->prepare(Sources.getFileEntryRefForID(Sources.getMainFileID()));
  PP.addPPCallbacks(std::move(Headers));
}

} // namespace warplint
