#include "project/Trace.h"
#include "dialect/NvrtcPrelude.h"
#include "dialect/ParseLog.h"
#include "project/Parse.h"
#include "project/Paths.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/StringExtras.h"
#include <deque>

using namespace clang;

namespace warplint {
namespace {

class IncludeRecorder : public PPCallbacks {
public:
  IncludeRecorder(Preprocessor &PP, const Job &Unit, Trace &Into)
      : PP(PP), Sources(PP.getSourceManager()), Unit(Unit), Into(Into) {}

  void InclusionDirective(SourceLocation At, const Token &, StringRef Name,
                          bool Angled, CharSourceRange,
                          OptionalFileEntryRef File, StringRef Folder,
                          StringRef, const Module *, bool,
                          SrcMgr::CharacteristicKind Kind) override {
    const bool FromSystem = Sources.isInSystemHeader(At);
    if (File ? FromSystem : skipsMissing(PP))
      return;
    const OptionalFileEntryRef From =
        Sources.getFileEntryRefForID(Sources.getFileID(At));
    auto Absolute = [&](StringRef Path) {
      return absolutePath(Path, Unit.directory());
    };
    const bool Beside =
        !File || (From && !Angled && Folder == From->getDir().getName());
    Into.Includes.push_back(
        {Name.str(), From ? Absolute(From->getName()) : Unit.source(),
         File ? Absolute(File->getName()) : "", Beside ? "" : Absolute(Folder),
         !Angled, FromSystem, SrcMgr::isSystem(Kind)});
  }

private:
  Preprocessor &PP;
  const SourceManager &Sources;
  const Job &Unit;
  Trace &Into;
};

/// Has only the directives of the prelude's headers read, in half the time. Its
/// code comes before all of the unit's in any case.
class PreludeScanner : public DependencyDirectivesGetter {
public:
  explicit PreludeScanner(Preprocessor &PP) : PP(PP) {}

  std::unique_ptr<DependencyDirectivesGetter> cloneFor(FileManager &) override {
    return nullptr;
  }

  std::optional<ArrayRef<dependency_directives_scan::Directive>>
  operator()(FileEntryRef File) override {
    SourceManager &Sources = PP.getSourceManager();
    const PreprocessorLexer *Includer = PP.getCurrentFileLexer();
    Ended |= Includer && Includer->getFileID() == Sources.getMainFileID();
    // warplint's own headers have pragmas in macros.
    if (Ended || !Includer || File.getName().starts_with(Own) ||
        !SrcMgr::isSystem(PP.getHeaderSearchInfo().getFileDirFlavor(File)))
      return std::nullopt;
    const auto Text = Sources.getMemoryBufferForFileOrNone(File);
    auto &[Tokens, Directives] = Scanned.emplace_back();
    if (!Text || scanSourceForDependencyDirectives(Text->getBuffer(), Tokens,
                                                   Directives))
      return std::nullopt;
    return Directives;
  }

private:
  Preprocessor &PP;
  const std::string Own = dataPath("include");
  bool Ended = false;
  std::deque<std::pair<SmallVector<dependency_directives_scan::Token, 0>,
                       SmallVector<dependency_directives_scan::Directive, 0>>>
      Scanned;
};

class TraceAction : public PreprocessorFrontendAction {
public:
  explicit TraceAction(const Job &Unit) : Unit(Unit) {}

  Trace Result;

private:
  void ExecuteAction() override {
    Preprocessor &PP = getCompilerInstance().getPreprocessor();
    PP.getDiagnostics().setFatalsAsError(true);
    preprocessLikeNvcc(PP);
    PP.addPPCallbacks(std::make_unique<IncludeRecorder>(PP, Unit, Result));
    PP.setDependencyDirectivesGetter(Prelude.emplace(PP));
    Result.Prefixes = preprocessForPrefixes(PP, Unit);
  }

  const Job &Unit;
  std::optional<PreludeScanner> Prelude;
};

/// Fields, each ended by a null. The first of a record says which kind it is.
std::string encode(const Trace &T) {
  std::string Text;
  auto Put = [&](std::initializer_list<StringRef> Fields) {
    for (const StringRef Field : Fields)
      Text.append(Field).push_back('\0');
  };
  for (const Trace::Include &I : T.Includes)
    Put({std::string{'i', I.Quoted ? 'q' : '-', I.FromSystem ? 'f' : '-',
                     I.ToSystem ? 't' : '-'},
         I.Name, I.From, I.Found, I.Folder});
  for (const Prefix &P : T.Prefixes)
    Put({"p", P.Id, P.Source, llvm::utostr(P.Tokens)});
  return Text;
}

Trace decode(Cache::Entry Stored) {
  Trace T;
  T.Manifest = std::move(Stored.Manifest);
  StringRef Text = Stored.Payload;
  auto Take = [&] {
    StringRef Field;
    std::tie(Field, Text) = Text.split('\0');
    return Field.str();
  };
  while (!Text.empty())
    if (const std::string Kind = Take(); Kind == "p")
      T.Prefixes.push_back({Take(), Take(), std::stoull(Take())});
    else
      T.Includes.push_back({Take(), Take(), Take(), Take(), Kind[1] == 'q',
                            Kind[2] == 'f', Kind[3] == 't'});
  return T;
}

} // namespace

std::vector<Trace> Tracer::run(ArrayRef<const Job *> Units) const {
  auto Key = [&](const Job &Unit) {
    return Store->key({"trace", Unit.source(), Unit.directory(),
                       llvm::join(Unit.Command.Flags, "\n")});
  };
  std::vector<Trace> Traces(Units.size());
  std::vector<size_t> Pending;
  for (const auto &[N, Unit] : llvm::enumerate(Units))
    if (auto Stored = Store ? Store->find(Key(*Unit)) : std::nullopt)
      Traces[N] = decode(std::move(*Stored));
    else if (Unit->Problem.empty())
      Pending.push_back(N);

  auto Task = [&](size_t I) {
    const Job &Unit = *Units[Pending[I]];
    const auto Log = llvm::makeIntrusiveRefCnt<InputLog>(
        Store ? Store->overlay() : Overlay());
    IgnoringDiagConsumer Ignored;
    TraceAction Action(Unit);
    if (const auto Compiler =
            makeCompiler(Unit, "", Store ? Log : fileSystemWith({}), Ignored)) {
      Compiler->getFrontendOpts().DisableFree = Limits.has_value();
      Compiler->ExecuteAction(Action);
    }
    const Cache::Entry Made{Log->manifest(), encode(Action.Result)};
    if (Store)
      Store->store(Key(Unit), Made);
    return Made.text();
  };
  auto Done = [&](size_t I, llvm::Expected<std::string> Text) {
    if (const auto Made = Cache::Entry::parse(
            llvm::expectedToOptional(std::move(Text)).value_or("")))
      Traces[Pending[I]] = decode(*Made);
  };
  if (Limits)
    runWorkers(Pending.size(), *Limits, Task, Done);
  else
    for (size_t I = 0; I < Pending.size(); ++I)
      Done(I, Task(I));
  return Traces;
}

} // namespace warplint
