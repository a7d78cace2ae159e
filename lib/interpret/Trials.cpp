#include "interpret/Trials.h"
#include "clang/Sema/Scope.h"
#include "clang/Sema/Sema.h"
#include "clang/Sema/TemplateDeduction.h"
#include "llvm/Support/Regex.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace warplint {

namespace {

struct Guess {
  /// For a type that is not named as an index is.
  QualType Element;
  bool Smaller = false;
  bool HasNumbers = false;
};

int64_t likelyNumber(StringRef Name, bool Smaller) {
  static const llvm::Regex Warp("warp_?size"),
      Threads("threads|block_?(size|dim)?$|^(bs|nt|tpb)$"),
      Tile("tile|block|^b[mnk]$");
  if (Warp.match(Name))
    return 32;
  if (Tile.match(Name) && !Threads.match(Name))
    return Smaller ? 16 : 32;
  return Threads.match(Name) ? (Smaller ? 128 : 256) : Smaller ? 8 : 16;
}

std::optional<TemplateArgument> likelyArgument(const NamedDecl &Parameter,
                                               Guess &Now) {
  static const llvm::Regex Index("index|idx|int|size|offset|count|^i$");
  ASTContext &Context = Parameter.getASTContext();
  const std::string Name = Parameter.getName().lower();
  if (isa<TemplateTypeParmDecl>(Parameter))
    return TemplateArgument(
        Index.match(Name) && !StringRef(Name).contains("point") ? Context.IntTy
                                                                : Now.Element);
  const auto *Number = dyn_cast<NonTypeTemplateParmDecl>(&Parameter);
  if (!Number)
    return std::nullopt;
  const QualType T =
      Number->getType()->isDependentType() ? Context.IntTy : Number->getType();
  if (const EnumDecl *Choices = T->getAsEnumDecl();
      Choices && !Choices->enumerators().empty())
    return TemplateArgument(Context, Choices->enumerator_begin()->getInitVal(),
                            T);
  if (!T->isIntegerType())
    return std::nullopt;
  Now.HasNumbers |= !T->isBooleanType();
  return TemplateArgument(
      Context,
      Context.MakeIntValue(
          T->isBooleanType() ? 0 : likelyNumber(Name, Now.Smaller), T),
      T);
}

bool hasDefault(const NamedDecl &Parameter) {
  const auto *Type = dyn_cast<TemplateTypeParmDecl>(&Parameter);
  const auto *Number = dyn_cast<NonTypeTemplateParmDecl>(&Parameter);
  return (Type && Type->hasDefaultArgument()) ||
         (Number && Number->hasDefaultArgument());
}

const FunctionDecl *instantiate(FunctionTemplateDecl &Template, Guess &Now,
                                Sema &Semantics) {
  const SourceLocation At = Template.getLocation();
  const TemplateParameterList &Parameters = *Template.getTemplateParameters();
  TemplateArgumentListInfo Arguments(At, At);
  ArrayRef<const NamedDecl *> Needed = Parameters.asArray();
  while (!Needed.empty() && (Needed.back()->isTemplateParameterPack() ||
                             hasDefault(*Needed.back())))
    Needed = Needed.drop_back();
  for (const NamedDecl *Parameter : Needed) {
    const std::optional<TemplateArgument> Argument =
        likelyArgument(*Parameter, Now);
    if (!Argument)
      return nullptr;
    Arguments.addArgument(Semantics.getTrivialTemplateArgumentLoc(
        *Argument, Argument->getNonTypeTemplateArgumentType(), At));
  }

  const DiagnosticErrorTrap Errors(Semantics.getDiagnostics());
  FunctionDecl *Instance = nullptr;
  sema::TemplateDeductionInfo Info(At);
  if (Semantics.DeduceTemplateArguments(&Template, &Arguments, Instance,
                                        Info) !=
      TemplateDeductionResult::Success)
    return nullptr;
  Semantics.InstantiateFunctionDefinition(At, Instance, /*Recursive=*/true,
                                          /*DefinitionRequired=*/false,
                                          /*AtEndOfTU=*/true);
  return !Errors.hasErrorOccurred() && !Instance->isInvalidDecl() &&
                 Instance->hasBody()
             ? Instance
             : nullptr;
}

} // namespace

Trial tryTemplate(const FunctionDecl &Pattern, Sema &Semantics) {
  Trial Result;
  if (Pattern.getDeclContext()->isDependentContext())
    return Result;
  DiagnosticsEngine &Engine = Semantics.getDiagnostics();
  const bool WasSuppressing = Engine.getSuppressAllDiagnostics();
  Engine.setSuppressAllDiagnostics(true);
  const ASTContext &Context = Pattern.getASTContext();
  // The parse has ended, and Sema declares builtins in this on their first use.
  Scope Outermost(nullptr, Scope::DeclScope, Engine);
  Outermost.setEntity(Context.getTranslationUnitDecl());
  const llvm::SaveAndRestore Reopened(Semantics.TUScope, &Outermost);
  for (const QualType Element : {Context.FloatTy, Context.IntTy}) {
    Guess First{Element}, Second{Element, /*Smaller=*/true};
    FunctionTemplateDecl &Template = *Pattern.getDescribedFunctionTemplate();
    Result = {instantiate(Template, First, Semantics)};
    if (Result.Instance && First.HasNumbers) {
      Result.Witness = instantiate(Template, Second, Semantics);
      Result.Instance = Result.Witness ? Result.Instance : nullptr;
    }
    if (Result.Instance)
      break;
  }
  Engine.setSuppressAllDiagnostics(WasSuppressing);
  return Result;
}

} // namespace warplint
