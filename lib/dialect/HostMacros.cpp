#include "dialect/HostMacros.h"
#include "clang/Basic/Version.h"
#include "clang/Lex/ExternalPreprocessorSource.h"
#include "clang/Lex/MacroInfo.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace warplint {

namespace {

class Switcher : public PPCallbacks {
public:
  explicit Switcher(Preprocessor &PP) : PP(PP) {}

  void FileChanged(SourceLocation At, FileChangeReason,
                   SrcMgr::CharacteristicKind Kind, FileID) override {
    const bool System = SrcMgr::isSystem(Kind);
    showCompiler(System, At);
    if (identifier("__NVCC__")->hasMacroDefinition())
      showClangCuda(System && namesAssertFail(At), At);
  }

private:
  void showCompiler(bool System, SourceLocation At) {
    if (!identifier(GccVersion)->hasMacroDefinition() ||
        System == identifier("__clang__")->hasMacroDefinition())
      return;
    for (const char *Name : {"__GNUC__", "__GNUG__"})
      define(Name, System ? "4" : GccVersion, At);
    for (const auto &[Name, Number] :
         {std::pair{"__clang__", 1},
          {"__clang_major__", CLANG_VERSION_MAJOR},
          {"__clang_minor__", CLANG_VERSION_MINOR}})
      if (System)
        define(Name, std::to_string(Number), At);
      else
        undefine(Name, At);
  }

  /// With NDEBUG, libraries such as PyTorch declare this function themselves.
  /// Clang rejects the `__host__ __device__` one that they have for nvcc.
  bool namesAssertFail(SourceLocation At) {
    const SourceManager &Sources = PP.getSourceManager();
    const auto [It, New] = NamesAssertFail.try_emplace(Sources.getFileID(At));
    if (New)
      It->second = Sources.getBufferData(It->first).contains("__assert_fail");
    return It->second;
  }

  void showClangCuda(bool Wanted, SourceLocation At) {
    if (Wanted && !identifier("__CUDA__")->hasMacroDefinition()) {
      define("__CUDA__", "1", At);
      ShowsClangCuda = true;
    } else if (!Wanted && std::exchange(ShowsClangCuda, false)) {
      undefine("__CUDA__", At);
    }
  }

  /// One in a precompiled header is otherwise read only when it is lexed.
  IdentifierInfo *identifier(StringRef Name) {
    IdentifierInfo *Found = PP.getIdentifierInfo(Name);
    if (Found->isOutOfDate())
      PP.getExternalSource()->updateOutOfDateIdentifier(*Found);
    return Found;
  }

  // A precompiled header loses a definition that two macros share.
  void define(StringRef Name, StringRef Text, SourceLocation At) {
    Token Body;
    Body.startToken();
    Body.setKind(Text == GccVersion ? tok::identifier : tok::numeric_constant);
    PP.CreateString(Text, Body);
    if (Body.is(tok::identifier))
      Body.setIdentifierInfo(identifier(Text));
    MacroInfo *Macro = PP.AllocateMacroInfo(Body.getLocation());
    Macro->setDefinitionEndLoc(Body.getLocation());
    Macro->setTokens(Body, PP.getPreprocessorAllocator());
    PP.appendDefMacroDirective(identifier(Name), Macro, At);
  }

  void undefine(StringRef Name, SourceLocation At) {
    PP.appendMacroDirective(identifier(Name),
                            new (PP.getPreprocessorAllocator())
                                UndefMacroDirective(At));
  }

  static constexpr StringRef GccVersion = "__WARPLINT_GNUC__";

  Preprocessor &PP;
  llvm::DenseMap<FileID, bool> NamesAssertFail;
  bool ShowsClangCuda = false;
};

} // namespace

void showHostMacros(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<Switcher>(PP));
}

} // namespace warplint
