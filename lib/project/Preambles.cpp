#include "project/Preambles.h"
#include "Config.h"
#include "project/Includes.h"
#include "project/Parse.h"
#include "project/Paths.h"
#include "clang/Frontend/FrontendActions.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/Preprocessor.h"
#include "clang/Serialization/ASTWriter.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include <map>

using namespace clang;

namespace warplint {
namespace {

/// Fewer units than this would not win back the time that writing takes.
constexpr unsigned MinSharing = 3;

/// The flags to precompile an empty file with, and the header among them.
struct Recipe {
  Arguments Flags;
  std::string Directory, Header;

  bool operator<(const Recipe &Other) const {
    return std::tie(Flags, Directory) < std::tie(Other.Flags, Other.Directory);
  }
};

class Precompile : public ASTFrontendAction {
public:
  explicit Precompile(StringRef Header) : Header(Header) {}

  std::shared_ptr<PCHBuffer> Output = std::make_shared<PCHBuffer>();
  bool Guarded = false;

private:
  TranslationUnitKind getTranslationUnitKind() override { return TU_Prefix; }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    return skipHostBodies(std::make_unique<PCHGenerator>(
        Compiler.getPreprocessor(), Compiler.getModuleCache(), "preamble.pch",
        "", Output, Compiler.getCodeGenOpts(),
        ArrayRef<std::shared_ptr<ModuleFileExtension>>(),
        /*AllowASTWithErrors=*/false, /*IncludeTimestamps=*/false));
  }

  void EndSourceFileAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    const OptionalFileEntryRef File =
        Compiler.getFileManager().getOptionalFileRef(Header);
    Guarded =
        Header.empty() || (File && Compiler.getPreprocessor()
                                       .getHeaderSearchInfo()
                                       .isFileMultipleIncludeGuarded(*File));
  }

  StringRef Header;
};

/// Runs in a worker. Failure is stored too, so that it is not tried again.
void build(const Recipe &R, StringRef Key, const Cache &Store) {
  Job Empty;
  Empty.File = dataPath("include/preamble.cuh");
  Empty.Directory = R.Directory.empty() ? "/" : R.Directory;
  Empty.Command.Flags = R.Flags;
  const auto Files = llvm::makeIntrusiveRefCnt<InputLog>();
  DiagnosticConsumer Counter;
  std::unique_ptr<CompilerInstance> Compiler =
      makeCompiler(Empty, "", Files, Counter);
  Precompile Action(R.Header);
  if (Compiler) {
    Compiler->getLangOpts().CompilingPCH = true;
    Compiler->getLangOpts().PCHInstantiateTemplates = true;
  }
  Cache::Entry Built;
  if (Compiler && Compiler->ExecuteAction(Action) &&
      Action.Output->IsComplete && Action.Guarded)
    Built.Payload = Store.storeFile(
        {Action.Output->Data.data(), Action.Output->Data.size()}, ".pch");
  Built.Manifest = Files->manifest();
  Store.store(Key, Built);
}

llvm::StringSet<> namesIn(const Twine &Folder) {
  llvm::StringSet<> Names;
  std::error_code Failure;
  for (llvm::sys::fs::directory_iterator It(Folder, Failure), End;
       It != End && !Failure; It.increment(Failure))
    Names.insert(llvm::sys::path::filename(It->path()));
  return Names;
}

/// Whether \p Folder may hold a header that the prelude includes.
bool shadowsSystem(StringRef Folder, const Toolkit &Cuda) {
  static std::map<std::pair<std::string, std::string>, bool> Known;
  const auto [It, New] = Known.try_emplace({Folder.str(), Cuda.Include});
  if (!New)
    return It->second;
  Arguments System = {Cuda.Include, Cuda.Include + "/cccl", "/usr/include",
                      std::string(WARPLINT_RESOURCE_DIR) + "/include",
                      dataPath("include/no-toolkit")};
  const llvm::StringSet<> Versions = namesIn("/usr/include/c++");
  for (const StringRef Version : Versions.keys())
    System.push_back(("/usr/include/c++/" + Version).str());
  const llvm::StringSet<> Names = namesIn(Folder);
  return It->second = llvm::any_of(Names.keys(), [&](StringRef Name) {
           return Name == "sys" ||
                  llvm::any_of(System, [&](const std::string &Other) {
                    return llvm::sys::fs::exists(Other + "/" + Name);
                  });
         });
}

Recipe recipeFor(const Job &Unit, const std::string &Header) {
  Recipe R{Header.empty() ? preludeFlags(Unit) : Unit.Command.Flags,
           Unit.Command.Absolute ? "" : Unit.Directory, Header};
  if (!Header.empty())
    llvm::append_values(R.Flags, "-include", Header);
  return R;
}

/// For each unit, the outermost of its leading headers that most units share.
std::map<const Job *, std::string> sharedHeaders(ArrayRef<Job> All) {
  IncludeScanner Scanner;
  std::map<const Job *, Arguments> Chains;
  std::map<Recipe, unsigned> Users;
  for (const Job &Unit : All.size() < MinSharing ? ArrayRef<Job>() : All)
    for (const std::string &Header :
         Chains[&Unit] = Scanner.leadingHeaders(Unit.File, Unit.Command.Flags,
                                                Unit.Directory))
      ++Users[recipeFor(Unit, Header)];

  std::map<const Job *, std::string> Chosen;
  for (const auto &[Unit, Chain] : Chains) {
    unsigned Most = MinSharing - 1;
    for (const auto &[I, Header] : llvm::enumerate(Chain)) {
      // In a cycle, the header that is entered first matters.
      const llvm::StringSet<> Inner =
          Scanner.closure(Header, Unit->Command.Flags, Unit->Directory);
      if (const unsigned Count = Users[recipeFor(*Unit, Header)];
          Count > Most && llvm::none_of(ArrayRef(Chain).take_front(I),
                                        [&](const std::string &Outer) {
                                          return Inner.contains(Outer);
                                        })) {
        Most = Count;
        Chosen[Unit] = Header;
      }
    }
  }
  return Chosen;
}

void provide(std::map<Recipe, Preamble> &Needed, Cache &Store,
             const WorkerLimits &Limits) {
  auto KeyOf = [&](const Recipe &R) {
    return Store.key({"preamble", R.Directory, llvm::join(R.Flags, "\n")});
  };
  auto Load = [&](const Recipe &R) {
    std::optional<Cache::Entry> Found = Store.find(KeyOf(R));
    if (!Found || (!Found->Payload.empty() && !Cache::hasFile(Found->Payload)))
      return false;
    if (!Found->Payload.empty())
      Needed[R] = {std::move(Found->Payload), std::move(Found->Manifest)};
    return true;
  };
  std::vector<const Recipe *> Missing;
  for (const auto &[R, Provided] : Needed)
    if (!Load(R))
      Missing.push_back(&R);
  runWorkers(
      Missing.size(), Limits,
      [&](size_t I) {
        build(*Missing[I], KeyOf(*Missing[I]), Store);
        return "";
      },
      [&](size_t I, llvm::Expected<std::string> Ended) {
        if (!llvm::errorToBool(Ended.takeError()))
          Load(*Missing[I]);
      });
}

} // namespace

Arguments preludeFlags(const Job &Unit) {
  Arguments Flags = Unit.Command.Flags;
  // Any beyond the prelude's own two may need the search paths.
  if (!Unit.Command.Absolute || llvm::count(Flags, "-include") > 2 ||
      llvm::is_contained(Flags, "-imacros"))
    return Flags;
  llvm::erase_if(Flags, [&](StringRef Flag) {
    return (Flag.consume_front("-I") || Flag.consume_front("-isystem")) &&
           !shadowsSystem(Flag, Unit.Command.Cuda);
  });
  return Flags;
}

std::vector<Preamble> preparePreambles(ArrayRef<const Job *> Wanted,
                                       ArrayRef<Job> All, Cache &Store,
                                       const WorkerLimits &Limits) {
  std::vector<Preamble> Result(Wanted.size());
  std::map<const Job *, std::string> Headers =
      sharedHeaders(Wanted.empty() ? ArrayRef<Job>() : All);
  // A header that cannot be precompiled still leaves the prelude.
  for (const bool WithHeader : {true, false}) {
    std::map<Recipe, Preamble> Needed;
    std::map<Preamble *, const Preamble *> Sources;
    for (const auto &[Unit, Slot] : llvm::zip(Wanted, Result))
      if (Slot.Path.empty() && !(WithHeader && Headers[Unit].empty()) &&
          !llvm::is_contained(Unit->Command.Flags, "-include-pch"))
        Sources[&Slot] =
            &Needed[recipeFor(*Unit, WithHeader ? Headers[Unit] : "")];
    provide(Needed, Store, Limits);
    for (const auto &[Slot, Source] : Sources)
      *Slot = *Source;
  }
  return Result;
}

} // namespace warplint
