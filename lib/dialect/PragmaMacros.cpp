#include "dialect/PragmaMacros.h"
#include "clang/Lex/MacroInfo.h"
#include "clang/Lex/PPCallbacks.h"
#include "clang/Lex/Preprocessor.h"

using namespace clang;

namespace warplint {
namespace {

class Redefiner : public PPCallbacks {
public:
  explicit Redefiner(Preprocessor &PP) : PP(PP) {}

  void MacroDefined(const Token &Name, const MacroDirective *Given) override {
    const MacroInfo &Old = *Given->getMacroInfo();
    const ArrayRef<Token> Body = Old.tokens();
    if (Old.isFunctionLike() || Body.size() < 3 || Body[0].isNot(tok::hash) ||
        Body[1].getIdentifierInfo() != PP.getIdentifierInfo("pragma"))
      return;

    std::string Pragma;
    for (const Token &Word : Body.drop_front(2))
      Pragma += (Word.hasLeadingSpace() ? " " : "") + PP.getSpelling(Word);
    MacroInfo *New = PP.AllocateMacroInfo(Old.getDefinitionLoc());
    New->setDefinitionEndLoc(Old.getDefinitionEndLoc());
    New->setTokens(operatorFor(Pragma), PP.getPreprocessorAllocator());
    PP.appendDefMacroDirective(Name.getIdentifierInfo(), New);
  }

private:
  /// A macro's tokens must be spelled side by side.
  SmallVector<Token> operatorFor(StringRef Pragma) {
    const std::string Text = "_Pragma(\"" + Lexer::Stringify(Pragma) + "\")";
    Token Next;
    Next.startToken();
    PP.CreateString(Text, Next);
    Lexer Words(Next.getLocation(), PP.getLangOpts(), Text.data(), Text.data(),
                Text.data() + Text.size());
    SmallVector<Token> Result;
    for (bool Last = false; !Last; Result.push_back(Next)) {
      Last = Words.LexFromRawLexer(Next);
      // Neither may go on pointing into Text.
      if (Next.is(tok::raw_identifier))
        PP.LookUpIdentifierInfo(Next);
      else if (Next.isLiteral())
        Next.setLiteralData(nullptr);
      Next.clearFlag(Token::StartOfLine);
    }
    return Result;
  }

  Preprocessor &PP;
};

} // namespace

void acceptPragmaMacros(Preprocessor &PP) {
  PP.addPPCallbacks(std::make_unique<Redefiner>(PP));
}

} // namespace warplint
