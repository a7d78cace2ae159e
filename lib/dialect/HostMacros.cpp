#include "dialect/HostMacros.h"
#include "clang/Basic/Version.h"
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
    MacroInfo *Gcc = PP.getMacroInfo(PP.getIdentifierInfo("__WARPLINT_GNUC__"));
    if (!Gcc || System == PP.isMacroDefined("__clang__"))
      return;
    for (const char *Name : {"__GNUC__", "__GNUG__"})
      PP.appendDefMacroDirective(PP.getIdentifierInfo(Name),
                                 System ? number(4) : Gcc, At);
    for (const auto &[Name, Number] :
         {std::pair{"__clang__", 1},
          {"__clang_major__", CLANG_VERSION_MAJOR},
          {"__clang_minor__", CLANG_VERSION_MINOR}})
      if (System)
        PP.appendDefMacroDirective(PP.getIdentifierInfo(Name), number(Number),
                                   At);
      else
        PP.appendMacroDirective(PP.getIdentifierInfo(Name),
                                new (PP.getPreprocessorAllocator())
                                    UndefMacroDirective(At));
  }

private:
  MacroInfo *number(int N) {
    MacroInfo *&Macro = Numbers[N];
    if (Macro)
      return Macro;
    Token Digits;
    Digits.startToken();
    Digits.setKind(tok::numeric_constant);
    PP.CreateString(std::to_string(N), Digits);
    Macro = PP.AllocateMacroInfo(Digits.getLocation());
    Macro->setDefinitionEndLoc(Digits.getLocation());
    Macro->setTokens(Digits, PP.getPreprocessorAllocator());
    return Macro;
  }

  Preprocessor &PP;
  llvm::DenseMap<int, MacroInfo *> Numbers;
};

} // namespace

void showHostMacros(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<Switcher>(PP));
}

} // namespace warplint
