#include "project/EarlyHeaders.h"
#include "clang/Basic/CharInfo.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace warplint {
namespace {

/// For each layer of a preamble, a record has a row for each header, of the
/// files that lead to it, and then a marked row of the layer's identifiers.
/// Gap stands on both sides of each item.
constexpr llvm::StringLiteral Gap = "\t", NamesMark = "=";

SmallVector<StringRef> partsOf(StringRef Text, StringRef Separator) {
  SmallVector<StringRef> Parts;
  Text.split(Parts, Separator, -1, /*KeepEmpty=*/false);
  return Parts;
}

bool lists(StringRef Row, StringRef Item) {
  return Row.contains((Gap + Item + Gap).str());
}

/// A header may be reached by many spellings.
std::string rowName(FileEntryRef File) {
  SmallString<256> Path = File.getName();
  llvm::sys::path::remove_dots(Path, /*remove_dot_dot=*/true);
  return Path.str().str();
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
      Includers[rowName(*File)].push_back(rowName(*From));
    else
      Forced[Name] = rowName(*File);
  }

  void LexedFileChanged(FileID Id, LexedFileChangeReason,
                        SrcMgr::CharacteristicKind, FileID,
                        SourceLocation) override {
    if (const auto File = PP.getSourceManager().getFileEntryRefForID(Id))
      Entered.insert(rowName(*File));
  }

  std::string text(ArrayRef<std::string> Early, StringRef Base) const {
    std::string Text;
    for (const StringRef Row : partsOf(Base, "\n"))
      Text += Row.starts_with(NamesMark) ? (Row + "\n").str()
                                         : rowLeadingTo(partsOf(Row, Gap));
    // One that was not entered came with the base, whose rows stand for it.
    for (const std::string &Name : Early)
      if (const std::string File = Forced.lookup(Name); Entered.contains(File))
        Text += rowLeadingTo(StringRef(File));
    Text += NamesMark;
    for (const auto &Entry : PP.getIdentifierTable())
      if (isValidAsciiIdentifier(Entry.getKey()))
        Text.append(Gap).append(Entry.getKey());
    return Text.append(Gap);
  }

private:
  std::string rowLeadingTo(ArrayRef<StringRef> Files) const {
    llvm::SetVector<StringRef> Leading(Files.begin(), Files.end());
    for (size_t I = 0; I < Leading.size(); ++I)
      if (const auto It = Includers.find(Leading[I]); It != Includers.end())
        Leading.insert_range(It->second);
    return (Gap + llvm::join(Leading, Gap) + Gap + "\n").str();
  }

  Preprocessor &PP;
  llvm::StringMap<std::vector<std::string>> Includers;
  llvm::StringMap<std::string> Forced;
  llvm::StringSet<> Entered;
};

class Watch : public PPCallbacks {
public:
  Watch(Preprocessor &PP, StringRef Record) : PP(PP) {
    Layer Next;
    for (const StringRef Row : partsOf(Record, "\n"))
      if (Row.starts_with(NamesMark)) {
        Next.Names = Row;
        Layers.push_back(std::exchange(Next, {}));
      } else {
        Next.Awaited.push_back(Row);
      }
  }

  const std::shared_ptr<EarlyVerdict> Verdict =
      std::make_shared<EarlyVerdict>();

  void InclusionDirective(SourceLocation At, const Token &, StringRef, bool,
                          CharSourceRange, OptionalFileEntryRef File, StringRef,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind) override {
    if (Layers.empty() || !File || PP.getSourceManager().isInPredefinedFile(At))
      return;
    // A name that is known too soon may clash with one of the user's.
    if (PP.getDiagnostics().hasErrorOccurred())
      return giveUp(At, Verdict->Layers);
    const std::string Name = rowName(*File);
    for (Layer &L : Layers)
      llvm::erase_if(L.Awaited,
                     [&](StringRef Row) { return lists(Row, Name); });
    while (Verdict->Layers < Layers.size() &&
           Layers[Verdict->Layers].Awaited.empty())
      ++Verdict->Layers;
    if (Verdict->Layers == Layers.size()) {
      *Verdict = {true, 0};
      Layers.clear();
    }
  }
  void MacroDefined(const Token &Name, const MacroDirective *) override {
    note(Name);
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    note(Name);
  }

private:
  struct Layer {
    SmallVector<StringRef> Awaited;
    StringRef Names;
  };

  void note(const Token &Name) {
    const SourceManager &Sources = PP.getSourceManager();
    const SourceLocation At = Name.getLocation();
    if (Layers.empty() || Sources.isInSystemHeader(At) ||
        Sources.isInPredefinedFile(At))
      return;
    const auto Disturbed = llvm::find_if(Layers, [&](const Layer &L) {
      return !L.Awaited.empty() &&
             lists(L.Names, Name.getIdentifierInfo()->getName());
    });
    if (Disturbed != Layers.end())
      giveUp(At, Disturbed - Layers.begin());
  }

  /// This parse is of no use, and after a fatal error little is left of it.
  void giveUp(SourceLocation At, size_t Sound) {
    Verdict->Layers = Sound;
    Layers.clear();
    PP.getDiagnostics().setFatalsAsError(false);
    PP.getDiagnostics().Report(At, diag::fatal_too_many_errors);
  }

  Preprocessor &PP;
  /// None once the verdict is final.
  std::vector<Layer> Layers;
};

} // namespace

std::function<std::string()> recordEarlyHeaders(Preprocessor &PP,
                                                ArrayRef<std::string> Early,
                                                StringRef Base) {
  if (Early.empty())
    return [] { return ""; };
  auto Owned = std::make_unique<Recorder>(PP);
  const Recorder *Own = Owned.get();
  PP.addPPCallbacks(std::move(Owned));
  return [Own, Early, Base] { return Own->text(Early, Base); };
}

size_t layersIn(StringRef Record) {
  return llvm::count_if(partsOf(Record, "\n"), [](StringRef Row) {
    return Row.starts_with(NamesMark);
  });
}

std::shared_ptr<const EarlyVerdict> watchEarlyHeaders(Preprocessor &PP,
                                                      StringRef Record) {
  if (Record.empty())
    return std::make_shared<EarlyVerdict>(EarlyVerdict{true});
  auto Own = std::make_unique<Watch>(PP, Record);
  std::shared_ptr<const EarlyVerdict> Verdict = Own->Verdict;
  PP.addPPCallbacks(std::move(Own));
  return Verdict;
}

} // namespace warplint
