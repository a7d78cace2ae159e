#include "interpret/Stated.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/GlobPattern.h"

using namespace clang;

namespace warplint {

/// What follows "warplint:" in the comment lines right above \p Kernel.
static SmallVector<StringRef> statementsAbove(const FunctionDecl &Kernel) {
  const FunctionDecl *Pattern = Kernel.getTemplateInstantiationPattern();
  const FunctionDecl &Written = Pattern ? *Pattern : Kernel;
  const Decl *Template = Written.getDescribedFunctionTemplate();
  const SourceManager &Sources = Kernel.getASTContext().getSourceManager();
  const auto [File, Offset] = Sources.getDecomposedExpansionLoc(
      (Template ? Template : &Written)->getBeginLoc());
  StringRef Above = Sources.getBufferData(File).take_front(Offset);
  SmallVector<StringRef> Found;
  for (size_t End = Above.rfind('\n'); End != StringRef::npos;) {
    Above = Above.take_front(End);
    End = Above.rfind('\n');
    StringRef Line = Above.substr(End + 1).trim();
    Line.consume_front("\xEF\xBB\xBF");
    if (!Line.starts_with("//"))
      break;
    if (Line = Line.ltrim("/ \t"); Line.consume_front("warplint:"))
      Found.push_back(Line);
  }
  return Found;
}

static bool stateSize(KernelModel &Model, StringRef Name, int64_t Size) {
  const bool OfGrid = Name.consume_front("gridDim.");
  const bool OfLaunch = OfGrid || Name.consume_front("blockDim.");
  const size_t Axis = Name.size() == 1 ? StringRef("xyz").find(Name) : 3;
  const auto *Named = llvm::find_if(Model.Graph.values(), [&](const Value *V) {
    return V->is(Op::Argument) && !V->Base &&
           Model.Names.lookup(V).Text == Name;
  });
  if (OfLaunch ? Axis > 2 || Size < 1 ||
                     Size > (OfGrid ? INT32_MAX : MaxBlockThreads)
               : Named == Model.Graph.values().end())
    return false;
  if (Model.Launches.empty())
    Model.Launches.emplace_back();
  for (Launch &L : Model.Launches) {
    if (!OfLaunch) {
      L.Typical |= L.Arguments.try_emplace((*Named)->Imm, Size).second;
    } else if (auto &Side = (OfGrid ? L.Grid : L.Block)[Axis]; !Side) {
      Side = Size;
      L.Typical = true;
    }
  }
  return true;
}

static bool fixLayout(KernelModel &Model, StringRef Name) {
  bool Found = false;
  for (Object &O : Model.Objects)
    if (O.In == Space::Global &&
        (O.Name == Name || StringRef(O.Name).split('.').first == Name))
      Found = O.FixedLayout = true;
  return Found;
}

/// A statement for many kernels may name what only some have.
static llvm::Error applyStatement(KernelModel &Model, StringRef Text,
                                  StringRef Source, bool ForMany) {
  SmallVector<StringRef> Words;
  llvm::SplitString(Text, Words, " \t,+=");
  auto Wrong = [&](const Twine &Why) {
    return llvm::createStringError(Source + " " + Why);
  };
  ArrayRef<StringRef> Rest = Words;
  const StringRef Verb = Rest.size() < 2 ? "" : Rest.consume_front();
  if (Verb != "typical" && Verb != "fixed-layout")
    return Wrong("must say 'typical NAME=NUMBER' or 'fixed-layout NAME'");
  while (!Rest.empty()) {
    const StringRef Name = Rest.consume_front();
    int64_t Size = 0;
    if (Verb == "fixed-layout") {
      if (!fixLayout(Model, Name) && !ForMany)
        return Wrong("names '" + Name + "', which is none of its buffers");
    } else if (Rest.empty() || Rest.consume_front().getAsInteger(10, Size)) {
      return Wrong("gives '" + Name + "' no whole number");
    } else if (!stateSize(Model, Name, Size) && !ForMany) {
      return Wrong("gives a size to '" + Name +
                   "', which is no parameter of it, nor a side that a launch "
                   "can have");
    }
  }
  return llvm::Error::success();
}

// The first value stands: a launch's, then a comment's, then the settings'.
llvm::Error applyStated(KernelModel &Model, StringRef Settings) {
  if (Model.IsFunction)
    return llvm::Error::success();
  for (const StringRef Text : statementsAbove(*Model.Kernel))
    if (llvm::Error Failure = applyStatement(
            Model, Text, "the 'warplint:' comment above it", false))
      return Failure;
  for (const StringRef Entry : llvm::split(Settings, ';')) {
    const auto [Glob, Text] = Entry.split(':');
    const auto Pattern =
        llvm::expectedToOptional(llvm::GlobPattern::create(Glob));
    if (!Text.empty() && Pattern &&
        Pattern->match(Model.Kernel->getNameAsString()))
      if (llvm::Error Failure =
              applyStatement(Model, Text, ".warplint.yaml", Glob.contains('*')))
        return Failure;
  }
  return llvm::Error::success();
}

} // namespace warplint
