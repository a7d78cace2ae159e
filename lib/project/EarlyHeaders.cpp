#include "project/EarlyHeaders.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {
namespace {

/// A record is a row for each header, of the files that lead to it, and then a
/// row of every identifier. This stands on both sides of each item.
constexpr llvm::StringLiteral Gap = "\t";

bool lists(StringRef Row, StringRef Item) {
  return Row.contains((Gap + Item + Gap).str());
}

class Recorder : public PPCallbacks {
public:
  explicit Recorder(Preprocessor &PP) : PP(PP) {}

  void InclusionDirective(SourceLocation At, const Token &, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    const SourceManager &Sources = PP.getSourceManager();
    if (!File)
      return;
    if (const auto From = Sources.getFileEntryRefForID(Sources.getFileID(At)))
      Includers[File->getName()].push_back(From->getName());
    else
      Forced[Name] = File->getName();
  }

  std::string text(ArrayRef<std::string> Early) const {
    std::string Text;
    for (const std::string &Name : Early) {
      llvm::SetVector<StringRef> Leading;
      Leading.insert(Forced.lookup(Name));
      for (size_t I = 0; I < Leading.size(); ++I)
        Leading.insert_range(Includers.lookup(Leading[I]));
      Text += (Gap + llvm::join(Leading, Gap) + Gap + "\n").str();
    }
    for (const auto &Entry : PP.getIdentifierTable())
      if (isValidAsciiIdentifier(Entry.getKey()))
        Text += (Gap + Entry.getKey()).str();
    return Text + Gap.str();
  }

private:
  Preprocessor &PP;
  llvm::StringMap<std::vector<StringRef>> Includers;
  llvm::StringMap<StringRef> Forced;
};

class Watch : public PPCallbacks {
public:
  Watch(Preprocessor &PP, StringRef Record) : PP(PP) {
    llvm::append_range(Awaited, llvm::split(Record, '\n'));
    Names = Awaited.pop_back_val();
  }

  const std::shared_ptr<bool> Holds = std::make_shared<bool>();

  void InclusionDirective(SourceLocation At, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (Awaited.empty() || !File ||
        PP.getSourceManager().isInPredefinedFile(At))
      return;
    llvm::erase_if(Awaited,
                   [&](StringRef Row) { return lists(Row, File->getName()); });
    if (!Awaited.empty())
      return;
    // A name that is known too soon may clash with one of the user's.
    DiagnosticsEngine &Diagnostics = PP.getDiagnostics();
    *Holds = !Disturbed && !Diagnostics.hasErrorOccurred();
    if (*Holds)
      return;
    // This parse is of no use, and after a fatal error little is left of it.
    Diagnostics.setFatalsAsError(false);
    Diagnostics.Report(At, diag::fatal_too_many_errors);
  }
  void MacroDefined(const Token &Name, const MacroDirective *) override {
    note(Name);
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    note(Name);
  }

private:
  void note(const Token &Name) {
    const SourceManager &Sources = PP.getSourceManager();
    Disturbed =
        Disturbed ||
        (!Awaited.empty() && !Sources.isInSystemHeader(Name.getLocation()) &&
         !Sources.isInPredefinedFile(Name.getLocation()) &&
         lists(Names, Name.getIdentifierInfo()->getName()));
  }

  Preprocessor &PP;
  SmallVector<StringRef> Awaited;
  StringRef Names;
  bool Disturbed = false;
};

} // namespace

std::function<std::string()> recordEarlyHeaders(Preprocessor &PP,
                                                ArrayRef<std::string> Early) {
  if (Early.empty())
    return [] { return ""; };
  auto Owned = std::make_unique<Recorder>(PP);
  const Recorder *Own = Owned.get();
  PP.addPPCallbacks(std::move(Owned));
  return [Own, Early] { return Own->text(Early); };
}

std::shared_ptr<const bool> watchEarlyHeaders(Preprocessor &PP,
                                              StringRef Record) {
  if (Record.empty())
    return std::make_shared<bool>(true);
  auto Own = std::make_unique<Watch>(PP, Record);
  std::shared_ptr<const bool> Holds = Own->Holds;
  PP.addPPCallbacks(std::move(Own));
  return Holds;
}

} // namespace warplint
