#include "interpret/TranslationUnit.h"
#include "ast/Instantiations.h"
#include "ast/SourceQueries.h"
#include "interpret/Interpreter.h"
#include "interpret/Stated.h"
#include "model/Liveness.h"
#include "target/Nvcc.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/ExprCXX.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Lex/Lexer.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;

namespace warplint {

TranslationUnit::TranslationUnit(ASTContext &Context, const ParseLog &Log,
                                 bool SystemHeaders,
                                 std::optional<std::vector<Decl *>> Precompiled)
    : Context(Context), Log(Log), SystemHeaders(SystemHeaders), Functions(Log),
      Layout(Context) {
  if (Precompiled) {
    llvm::copy_if(Context.getTranslationUnitDecl()->noload_decls(),
                  std::back_inserter(*Precompiled),
                  std::not_fn(&Decl::isFromASTFile));
    for (const Decl *D : *Precompiled)
      scan(*D);
  } else {
    scanTraversalScope();
  }
  Launches = Finder.find();
  // An editor does not search the libraries for their kernels.
  for (const FunctionDecl *Kernel : llvm::to_vector(Finder.kernelsNamed()))
    if (const FunctionDecl *Definition = Kernel->getDefinition();
        Definition && inLibrary(Definition->getLocation()) &&
        mentionsUserType(*Definition))
      scanFunction(*Definition);
  if (!Log.Errors.empty())
    findLostKernels();
}

void TranslationUnit::scanTraversalScope() {
  // clangd names the open file's declarations, and loading the others is slow.
  // A header that declares one of its kernels may launch it, though.
  const ArrayRef<Decl *> Open = Context.getTraversalScope();
  bool Whole = Open.empty() || isa<TranslationUnitDecl>(Open.front());
  for (const Decl *D : Open)
    scan(*D);
  for (const Kernel &K : Kernels)
    Whole |=
        K.Function->getCanonicalDecl()->isFromASTFile() ||
        (K.Function->getPrimaryTemplate() &&
         K.Function->getPrimaryTemplate()->getCanonicalDecl()->isFromASTFile());
  if (Whole) {
    Unused.clear();
    Lost.clear();
    for (const Decl *D : Context.getTranslationUnitDecl()->decls())
      scan(*D);
  }
}

std::vector<Launch> &TranslationUnit::launchesOf(const FunctionDecl &Kernel) {
  return Launches[Kernel.getCanonicalDecl()];
}

// Without the flag, the code may still show that it is built with it.
bool TranslationUnit::isCompiledAlone(const FunctionDecl &Function) const {
  return Log.Defines.contains("__CUDACC_RDC__") ||
         (!Function.hasAttr<CUDAHostAttr>() &&
          (Keywords.empty() ||
           !Context.getSourceManager().isInMainFile(
               Function.getCanonicalDecl()->getLocation())));
}

bool TranslationUnit::inLibrary(SourceLocation Location) const {
  return !SystemHeaders &&
         Context.getSourceManager().isInSystemHeader(Location);
}

void TranslationUnit::scan(const Decl &D) {
  if (isa<NamespaceDecl, LinkageSpecDecl>(D)) {
    for (const Decl *Inner : cast<DeclContext>(D).decls())
      scan(*Inner);
  } else if (const auto *Template = dyn_cast<FunctionTemplateDecl>(&D)) {
    if (Template->getTemplatedDecl()->hasAttr<CUDAGlobalAttr>()) {
      scanKernelTemplate(*Template);
    } else if (!inLibrary(D.getLocation())) {
      Own.insert(Template->getTemplatedDecl());
      for (const FunctionDecl *Instance : Template->specializations())
        scanFunction(*Instance);
    }
  } else if (isa<FunctionDecl, CXXRecordDecl, ClassTemplateDecl, FriendDecl>(
                 D) &&
             !inLibrary(D.getLocation())) {
    scanUserCode(D);
  }
}

void TranslationUnit::scanUserCode(const Decl &D) {
  if (const auto *Function = dyn_cast<FunctionDecl>(&D)) {
    scanFunction(*Function);
  } else if (const auto *Friend = dyn_cast<FriendDecl>(&D)) {
    if (Friend->getFriendDecl())
      scan(*Friend->getFriendDecl());
  } else if (!Scanned.insert(&D).second) {
    return;
  } else if (const auto *Class = dyn_cast<ClassTemplateDecl>(&D)) {
    scan(*Class->getTemplatedDecl());
    for (const CXXRecordDecl *Instance : Class->specializations())
      scan(*Instance);
  } else {
    for (const Decl *Inner : cast<CXXRecordDecl>(D).decls())
      scan(*Inner);
  }
}

void TranslationUnit::scanFunction(const FunctionDecl &Function) {
  const auto *Global = Function.getAttr<CUDAGlobalAttr>();
  if (!inLibrary(Function.getLocation())) {
    Own.insert(&Function);
    // A specialisation has its template's attribute too.
    for (const Attr *Mark : Function.specific_attrs<CUDAGlobalAttr>())
      Keywords.insert(
          Context.getSourceManager().getExpansionLoc(Mark->getLocation()));
  }
  HasUserCode |=
      !Function.isInvalidDecl() && !Function.isImplicit() &&
      !Context.getSourceManager().isInSystemHeader(Function.getLocation());
  const FunctionDecl *Definition = nullptr;
  if (Function.isDependentContext() || !Function.hasBody(Definition) ||
      !Scanned.insert(Definition).second)
    return;
  if (Global)
    Kernels.push_back({Definition, inLibrary(Definition->getLocation())});
  if (inLibrary(Definition->getLocation()))
    return;
  Finder.add(*Definition);
  if (const auto *Device = Definition->getAttr<CUDADeviceAttr>();
      Device && !Device->isImplicit() && Definition->isExternallyVisible() &&
      !Definition->isInlined() &&
      Definition->getTemplateSpecializationKind() !=
          TSK_ImplicitInstantiation &&
      !isa<CXXConstructorDecl, CXXDestructorDecl>(Definition) &&
      Context.getSourceManager().isInMainFile(Definition->getLocation()))
    Externals.push_back(Definition);
  if (Global || Definition->hasAttr<CUDADeviceAttr>() || !Definition->getBody())
    return;
  Hosts.push_back(Definition);
  forEachNode(*Definition->getBody(), [&](const Stmt &S) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&S);
        Lambda && !Lambda->isGenericLambda())
      Hosts.push_back(Lambda->getCallOperator());
  });
}

void TranslationUnit::scanKernelTemplate(const FunctionTemplateDecl &Template) {
  const FunctionDecl &Pattern = *Template.getTemplatedDecl();
  scanFunction(Pattern);
  if (!Pattern.doesThisDeclarationHaveABody())
    return;

  const bool Borrowed = inLibrary(Pattern.getLocation());
  bool Instantiated = false;
  for (const FunctionDecl *Instance : Template.specializations()) {
    if (Borrowed && !mentionsUserType(*Instance))
      continue;
    // Without a body, it was only considered as an overload, or is 'extern'.
    if (Instance->hasBody())
      scanFunction(*Instance);
    else if (Instance->isInvalidDecl())
      Kernels.push_back({Instance, Borrowed});
    else
      continue;
    Instantiated = true;
  }
  if (Instantiated || Borrowed)
    return;

  // A launch that did not compile would have instantiated it.
  const SourceManager &Sources = Context.getSourceManager();
  const ParseError *Error = Log.errorIn(Pattern);
  for (const ParseError &E : Log.Errors)
    if (!Error && E.Location.isValid() && Pattern.getIdentifier()) {
      const auto [File, Offset] = Sources.getDecomposedExpansionLoc(E.Location);
      const StringRef Text = Sources.getBufferData(File);
      const StringRef Statement = Text.slice(
          Text.find_last_of(";{}", Offset) + 1, Text.find(';', Offset));
      if (Statement.contains(Pattern.getName()) && Statement.contains("<<<"))
        Error = &E;
    }
  if (Error)
    Lost.push_back(
        {Pattern.getLocation(), Pattern.getNameAsString(), Error->Message});
  else
    Unused.push_back(&Pattern);
}

void TranslationUnit::findLostKernels() {
  const SourceManager &Sources = Context.getSourceManager();
  for (const SourceLocation Keyword : Log.KernelKeywords) {
    const SourceLocation At = Sources.getExpansionLoc(Keyword);
    if (Sources.isInSystemHeader(At) || !Keywords.insert(At).second)
      continue;
    const StringRef Head =
        StringRef(Sources.getCharacterData(At)).take_until([](char C) {
          return C == '{' || C == ';';
        });
    if (*Head.end() == ';')
      continue;
    const StringRef Name = Head.rsplit('(').first.rtrim();
    const auto Cause = llvm::find_if(Log.Errors, [&](const ParseError &E) {
      return E.Location.isValid() &&
             !Sources.isBeforeInTranslationUnit(
                 Sources.getExpansionLoc(E.Location), At);
    });
    Lost.push_back(
        {At, Name.substr(Name.find_last_of(" \t\r\n") + 1).str(),
         "its declaration does not compile: " +
             (Cause == Log.Errors.end() ? Log.Errors.back() : *Cause).Message});
  }
}

static const Gpu &compiledFor(const ASTContext &Context, const ParseLog &Log) {
  StringRef Name = Context.getTargetInfo().getTargetOpts().CPU;
  unsigned Architecture = 0;
  return Log.Defines.contains(NoArchitectureMacro) ||
                 !Name.consume_front("sm_") ||
                 Name.consumeInteger(10, Architecture)
             ? referenceGpu()
             : gpuFor(Architecture);
}

/// A kernel's own attributes override the command's limit.
static void readLimits(KernelModel &Model, const ParseLog &Log) {
  auto Positive = [&](const Expr *E) {
    return std::max<int64_t>(
        E ? integerConstant(*E, Model.Kernel->getASTContext()).value_or(0) : 0,
        0);
  };
  int64_t Registers = 0;
  llvm::to_integer(Log.Defines.lookup(MaxRegistersMacro), Registers);
  if (const auto *Bounds = Model.Kernel->getAttr<CUDALaunchBoundsAttr>())
    if (const int64_t Threads = Positive(Bounds->getMaxThreads());
        Threads && Threads <= MaxBlockThreads) {
      Model.MaxThreads = Threads;
      const int64_t Resident =
          Threads * std::max<int64_t>(Positive(Bounds->getMinBlocks()), 1);
      // ptxas ignores a number of blocks that no multiprocessor holds.
      Registers = MaxBlockRegisters /
                  (Resident <= compiledFor(Model.Kernel->getASTContext(), Log)
                                   .ThreadsPerMultiprocessor
                       ? Resident
                       : Threads);
    }
  for (const AnnotateAttr *Mark : Model.Kernel->specific_attrs<AnnotateAttr>())
    if (Mark->getAnnotation() == "warplint::maxnreg" && Mark->args_size())
      Registers = Positive(*Mark->args_begin());
  if (Registers > 0)
    Model.MaxRegisters =
        std::clamp(Registers, MinThreadRegisters, MaxThreadRegisters);
  Model.RestrictsParameters = Log.Defines.contains(RestrictMacro);
}

llvm::Expected<std::unique_ptr<KernelModel>>
TranslationUnit::buildModel(const FunctionDecl &Function,
                            const Summaries &Others, bool Exact) {
  auto Model = std::make_unique<KernelModel>();
  Model->IsExact = Exact;
  Model->Kernel = &Function;
  Model->IsFunction = !Function.hasAttr<CUDAGlobalAttr>();
  Model->Launches = Model->WrittenLaunches = launchesOf(Function);
  readLimits(*Model, Log);

  if (llvm::Error Failure =
          Interpreter(*Model, Functions, Layout, Others).run())
    return std::move(Failure);
  if (llvm::Error Failure =
          applyStated(*Model, Log.Defines.lookup(StatedMacro)))
    return std::move(Failure);

  const Liveness Live(*Model);
  Model->Live = Live.values();
  // Converting threadIdx to a dim3 reads axes that nothing uses.
  std::array<bool, 3> Needed = {};
  for (const Value *V : Model->Graph.values())
    if ((V->is(Op::ThreadIdx) || V->is(Op::LaneId)) && Model->isLive(V))
      Needed[V->Imm] = true;
  if (llvm::is_contained(Needed, true))
    Model->UsesThreadAxis = Needed;
  for (const Access &A : Model->Accesses)
    Model->LiveAccesses.push_back(Live.isLive(A));
  return Model;
}

} // namespace warplint
