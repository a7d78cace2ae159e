#include "frontend/Prefixes.h"
#include "dialect/NvrtcPrelude.h"
#include "frontend/Inputs.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include <set>

using namespace clang;

namespace warplint {
namespace {

/// A macro's name, or a file, of which the state is whether it was included.
using StateKey = const void *;

/// A file that is being read. A system header takes in all that it includes.
struct OpenFile {
  OptionalFileEntryRef File;
  /// The line that includes it from anywhere; "" if there is none.
  std::string Directive;
  bool System = false;
  unsigned Nested = 0;
  /// Where its part of the log of lookups starts.
  size_t Start = 0;

  /// Whether its own text so far could run after the headers in it.
  bool Movable = true;
  llvm::DenseSet<StateKey> Used, Set;
  /// The guarded headers that it has included, and what they have read.
  std::string Headers, Lookups;
};

/// The search path counts only through the files that it leads to, and whether
/// those are the system's. So units with different paths can share a prefix.
std::string flagsButFolders(ArrayRef<std::string> Flags) {
  std::string Text;
  while (!Flags.empty())
    if (StringRef Flag = Flags.consume_front();
        !Flag.consume_front("-I") && !Flag.consume_front("-isystem") &&
        !Flag.consume_front("-iquote") && !Flag.consume_front("-idirafter") &&
        !Flag.starts_with("--no-system-header-prefix="))
      Text.append(Flag).push_back('\n');
    else if (Flag.empty() && !Flags.empty())
      Flags = Flags.drop_front();
  return Text;
}

class PrefixFinder : public PPCallbacks {
public:
  PrefixFinder(Preprocessor &PP, const Job &Unit)
      : PP(PP), Unit(Unit), Log(flagsButFolders(Unit.Command.Flags)) {}

  std::vector<Prefix> run() {
    PP.setPreprocessToken(true);
    PP.setTokenWatcher([this](const Token &Seen) { watch(Seen); });
    PP.EnterMainSourceFile();
    Token Next;
    for (PP.Lex(Next); Next.isNot(tok::eof); PP.Lex(Next)) {
      ++Tokens;
      Open.back().Movable = false;
      // From here on, only the includes matter.
      if (!Open.front().Movable && !Found.empty())
        PP.SetMacroExpansionOnlyInDirectives();
    }
    PP.setTokenWatcher(nullptr);
    return std::move(Found);
  }

  void InclusionDirective(SourceLocation, const Token &Keyword, StringRef Name,
                          bool, CharSourceRange, OptionalFileEntryRef File,
                          StringRef, StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    if (!File && skipsMissing(PP))
      return;
    // `#include_next` goes on from the folder in which its file was found.
    if (!File || (!Open.back().System &&
                  Keyword.getIdentifierInfo()->getName() != "include"))
      return stop();
    const StringRef Path = File->getName();
    Directive = SrcMgr::isSystem(Kind) ? ("#include <" + Name + ">\n").str()
                : Path.starts_with("/") && !Path.contains('"')
                    ? ("#include \"" + Path + "\"\n").str()
                    : "";
  }

  void LexedFileChanged(FileID Id, LexedFileChangeReason Reason,
                        SrcMgr::CharacteristicKind Kind, FileID,
                        SourceLocation) override {
    if (Reason == LexedFileChangeReason::ExitFile)
      return leave();
    const OptionalFileEntryRef File =
        PP.getSourceManager().getFileEntryRefForID(Id);
    if (!Open.empty() && Open.back().System) {
      ++Open.back().Nested;
    } else {
      // The command's own includes are in a buffer that is no file.
      Open.push_back({File,
                      std::exchange(Directive, ""),
                      !File || SrcMgr::isSystem(Kind),
                      0,
                      Log.size(),
                      true,
                      {},
                      {},
                      "",
                      ""});
    }
    if (File)
      set(&File->getFileEntry());
    if (Open.size() > 1)
      note(SrcMgr::isSystem(Kind) ? 's' : 'u', File);
  }

  void FileSkipped(const FileEntryRef &File, const Token &,
                   SrcMgr::CharacteristicKind) override {
    useGuard(File);
  }

  void HasInclude(SourceLocation, StringRef, bool, OptionalFileEntryRef File,
                  SrcMgr::CharacteristicKind) override {
    note('?', File);
  }

  void MacroDefined(const Token &Name, const MacroDirective *) override {
    set(Name.getIdentifierInfo());
  }
  void MacroUndefined(const Token &Name, const MacroDefinition &,
                      const MacroDirective *) override {
    set(Name.getIdentifierInfo());
  }
  void MacroExpands(const Token &Name, const MacroDefinition &Macro,
                    SourceRange, const MacroArgs *) override {
    const IdentifierInfo *Used = Name.getIdentifierInfo();
    use(Used);
    if (!Macro.getMacroInfo()->isBuiltinMacro())
      return;
    if (Used->isStr("__COUNTER__"))
      set(Used);
    if (Used->isStr("__INCLUDE_LEVEL__") || Used->isStr("__BASE_FILE__"))
      stop();
  }

  void PragmaDirective(SourceLocation, PragmaIntroducerKind) override {
    InPragma = true;
  }

private:
  void watch(const Token &Seen) {
    const IdentifierInfo *Word =
        Seen.isAnnotation() || Seen.is(tok::raw_identifier)
            ? nullptr
            : Seen.getIdentifierInfo();
    if (Word)
      use(Word);
    if (Seen.is(tok::string_literal) && !Pragma.empty())
      stack(PP.getSpelling(Seen));
    if (!std::exchange(InPragma, false))
      return;
    Pragma = Word ? Word->getName() : "";
    Open.back().Movable &= Pragma == "once";
  }

  /// To pop a macro that is not pushed does nothing.
  void stack(const std::string &Macro) {
    if (Pragma == "push_macro")
      Pushed.insert(Macro);
    else if (Pragma == "pop_macro")
      Pushed.extract(Macro);
    Pragma = "";
  }

  void stop() {
    for (OpenFile &F : Open)
      F.Movable = false;
    Stopped = true;
  }

  void use(StateKey Key) {
    for (OpenFile &Outer : llvm::drop_end(Open))
      Outer.Movable = Outer.Movable && !Outer.Set.contains(Key);
    if (Open.back().Movable)
      Open.back().Used.insert(Key);
  }

  void set(StateKey Key) {
    for (OpenFile &Outer : llvm::drop_end(Open))
      Outer.Movable = Outer.Movable && !Outer.Set.contains(Key) &&
                      !Outer.Used.contains(Key);
    if (Open.back().Movable)
      Open.back().Set.insert(Key);
  }

  /// Returns whether another `#include` of \p File would be skipped.
  bool useGuard(FileEntryRef File) {
    const HeaderFileInfo &Info = PP.getHeaderSearchInfo().getFileInfo(File);
    const IdentifierInfo *Guard = Info.LazyControllingMacro.getPtr();
    use(&File.getFileEntry());
    if (Guard)
      use(Guard);
    return Info.isPragmaOnce || (Guard && Guard->hasMacroDefinition());
  }

  void note(char Kind, OptionalFileEntryRef File) {
    const StringRef Name = File ? File->getName() : "/";
    Log += Kind + (Name.starts_with("/") ? "" : Unit.directory() + ":");
    Log.append(Name).push_back('\0');
  }

  void leave() {
    if (Open.back().Nested) {
      --Open.back().Nested;
      return;
    }
    const OpenFile Left = Open.pop_back_val();
    OpenFile &Parent = Open.back();
    if (!Left.File) {
      Parent.Lookups = digest(Log);
      Pushed.clear();
      if (!Stopped)
        addPrefix();
    } else if (useGuard(*Left.File) && !Left.Directive.empty()) {
      Parent.Headers += Left.Directive;
      Parent.Lookups += digest(StringRef(Log).substr(Left.Start));
      // A precompiled header does not keep the macros that were pushed.
      if (Pushed.empty() && llvm::all_of(Open, std::mem_fn(&OpenFile::Movable)))
        addPrefix();
    } else {
      // The unit will read it again, as if it were part of its includer.
      Parent.Movable &= Left.Movable;
      Parent.Used.insert_range(Left.Used);
      Parent.Set.insert_range(Left.Set);
      Parent.Headers += Left.Headers;
      Parent.Lookups += Left.Lookups;
    }
  }

  void addPrefix() {
    std::string Lookups, Source;
    for (const OpenFile &F : Open) {
      Lookups += F.Lookups;
      Source += F.Headers;
    }
    Found.push_back({digest(Lookups), Source, Tokens});
  }

  Preprocessor &PP;
  const Job &Unit;
  SmallVector<OpenFile, 0> Open;
  /// The flags, and then each file that was entered or asked about.
  std::string Log;
  /// For the file that is about to be entered.
  std::string Directive;
  bool InPragma = false, Stopped = false;
  /// The last one, until its string is read.
  StringRef Pragma;
  std::multiset<std::string> Pushed;
  uint64_t Tokens = 0;
  std::vector<Prefix> Found;
};

} // namespace

std::vector<Prefix> preprocessForPrefixes(Preprocessor &PP, const Job &Unit) {
  auto Owned = std::make_unique<PrefixFinder>(PP, Unit);
  PrefixFinder &Finder = *Owned;
  PP.addPPCallbacks(std::move(Owned));
  return Finder.run();
}

} // namespace warplint
