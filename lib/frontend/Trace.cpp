#include "frontend/Trace.h"
#include "dialect/NvrtcPrelude.h"
#include "dialect/ParseLog.h"
#include "frontend/Parse.h"
#include "support/Paths.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/DependencyDirectivesScanner.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"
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

/// A unit, and the text that stands in for its file, if any.
struct TraceRequest {
  Job Unit;
  std::optional<std::string> Text;

  std::string key(const Cache &Store) const {
    return Store.key({"trace", Unit.source(), Unit.directory(),
                      llvm::join(Unit.Command.Flags, "\n"), Text.value_or("")});
  }
};

constexpr llvm::StringLiteral StartName = "/warplint-start.cu";

/// The directives before the first code of \p Unit, as a file beside it.
TraceRequest startOf(const Job &Unit, llvm::vfs::FileSystem &Files) {
  const auto Read = Files.getBufferForFile(Unit.source());
  const StringRef Text = Read ? (*Read)->getBuffer() : "";
  LangOptions Language;
  Language.LineComment = true;
  TraceRequest Start{
      Unit, Text.take_front(Lexer::ComputePreamble(Text, Language).Size).str()};
  Start.Unit.Link =
      (llvm::sys::path::parent_path(Unit.source()) + StartName).str();
  return Start;
}

Cache::Entry traceOne(const TraceRequest &Wanted, const Tracer &How) {
  const auto Log = llvm::makeIntrusiveRefCnt<InputLog>(
      How.Store ? How.Store->overlay() : Overlay());
  IgnoringDiagConsumer Ignored;
  TraceAction Action(Wanted.Unit);
  if (const auto Compiler =
          makeCompiler(Wanted.Unit, "", How.Store ? Log : fileSystemWith({}),
                       Ignored, Wanted.Text)) {
    Compiler->getFrontendOpts().DisableFree = How.Limits.has_value();
    Compiler->ExecuteAction(Action);
  }
  return {Log->manifest(), encode(Action.Result)};
}

std::vector<Trace> traceEach(ArrayRef<TraceRequest> All, const Tracer &How) {
  Cache *const Store = How.Store;
  std::vector<Trace> Traces(All.size());
  std::vector<size_t> Pending;
  for (const auto &[N, Wanted] : llvm::enumerate(All))
    if (auto Stored = Store ? Store->find(Wanted.key(*Store)) : std::nullopt)
      Traces[N] = decode(std::move(*Stored));
    else if (Wanted.Unit.Problem.empty())
      Pending.push_back(N);

  auto Task = [&](size_t I) {
    const TraceRequest &Wanted = All[Pending[I]];
    const Cache::Entry Made = traceOne(Wanted, How);
    if (Store)
      Store->store(Wanted.key(*Store), Made);
    return Made.text();
  };
  auto Done = [&](size_t I, llvm::Expected<std::string> Text) {
    if (const auto Made = Cache::Entry::parse(
            llvm::expectedToOptional(std::move(Text)).value_or("")))
      Traces[Pending[I]] = decode(*Made);
  };
  if (How.Limits)
    runWorkers(Pending.size(), *How.Limits, Task, Done);
  else
    for (size_t I = 0; I < Pending.size(); ++I)
      Done(I, Task(I));
  return Traces;
}

} // namespace

std::vector<Trace> Tracer::run(ArrayRef<const Job *> Units) const {
  std::vector<TraceRequest> All;
  for (const Job *Unit : Units)
    All.push_back({*Unit, std::nullopt});
  return traceEach(All, *this);
}

std::vector<Trace> Tracer::runStarts(ArrayRef<const Job *> Units) const {
  std::vector<Trace> Traces(Units.size());
  const auto Files = fileSystemWith(Store->overlay());
  std::vector<TraceRequest> Starts;
  llvm::MapVector<std::string, std::vector<size_t>, llvm::StringMap<unsigned>>
      Users;
  for (const auto &[N, Unit] : llvm::enumerate(Units))
    if (auto Whole = Store->find(TraceRequest{*Unit, {}}.key(*Store))) {
      Traces[N] = decode(std::move(*Whole));
    } else if (Unit->Problem.empty()) {
      TraceRequest Start = startOf(*Unit, *Files);
      Users[Start.key(*Store)].push_back(N);
      if (Users.size() > Starts.size())
        Starts.push_back(std::move(Start));
    }
  for (const auto &[Shared, Same] : zip(traceEach(Starts, *this), Users))
    for (const size_t N : Same.second) {
      Traces[N] = Shared;
      // Where the unit's own file is included, its start does not stand for it.
      if (llvm::any_of(Shared.Includes, [&](const Trace::Include &I) {
            return StringRef(I.Found).ends_with(StartName) ||
                   llvm::sys::fs::equivalent(I.Found, Units[N]->File);
          }))
        Traces[N].Prefixes.clear();
    }
  return Traces;
}

} // namespace warplint
