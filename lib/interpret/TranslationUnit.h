// The kernels of a translation unit: the way into the model.

#ifndef WARPLINT_INTERPRET_TRANSLATIONUNIT_H
#define WARPLINT_INTERPRET_TRANSLATIONUNIT_H

#include "ast/TypeLayout.h"
#include "host/Launches.h"
#include "interpret/FunctionIndex.h"
#include "model/Summary.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Error.h"

namespace warplint {

class TranslationUnit {
public:
  struct Kernel {
    const clang::FunctionDecl *Function = nullptr;
    /// A library's kernel that is looked at only for the user's functor in it.
    bool Borrowed = false;
  };

  /// A kernel that Clang could not even declare or instantiate.
  struct LostKernel {
    clang::SourceLocation Location;
    std::string Name;
    std::string Reason;
  };

  /// Given \p Precompiled, nothing else in a precompiled header is searched.
  TranslationUnit(
      clang::ASTContext &Context, const ParseLog &Log, bool SystemHeaders,
      std::optional<std::vector<clang::Decl *>> Precompiled = std::nullopt);

  /// Every definition, and every instantiation of a template.
  llvm::ArrayRef<Kernel> kernels() const { return Kernels; }
  llvm::ArrayRef<LostKernel> lostKernels() const { return Lost; }
  /// Kernel templates that nothing in the unit instantiates.
  llvm::ArrayRef<const clang::FunctionDecl *> unusedTemplates() const {
    return Unused;
  }

  /// The `__device__` functions in the main file that another unit can call.
  llvm::ArrayRef<const clang::FunctionDecl *> externalFunctions() const {
    return Externals;
  }
  /// Whether one is compiled though no kernel here calls it.
  bool isCompiledAlone(const clang::FunctionDecl &Function) const;
  /// Where `__global__` stands in each declaration that Clang has seen.
  const llvm::DenseSet<clang::SourceLocation> &keywords() const {
    return Keywords;
  }

  /// Each declaration of the user's functions, with templates and their
  /// instantiations.
  llvm::ArrayRef<const clang::FunctionDecl *> userFunctions() const {
    return Own.getArrayRef();
  }

  /// The user's own functions that run on the host, lambdas included.
  llvm::ArrayRef<const clang::FunctionDecl *> hostFunctions() const {
    return Hosts;
  }

  std::vector<Launch> &launchesOf(const clang::FunctionDecl &Kernel);
  const LaunchMap &launches() const { return Launches; }

  /// Whether any function of the user's compiled.
  bool hasUserCode() const { return HasUserCode; }

  /// The error says why the kernel cannot be analysed. Trip counts and
  /// variations are left to analyseLoops.
  llvm::Expected<std::unique_ptr<KernelModel>>
  buildModel(const clang::FunctionDecl &Function, const Summaries &Others = {},
             bool Exact = false);

private:
  void scanTraversalScope();
  void scan(const clang::Decl &D);
  void scanUserCode(const clang::Decl &D);
  void scanFunction(const clang::FunctionDecl &Function);
  void scanKernelTemplate(const clang::FunctionTemplateDecl &Template);
  void findLostKernels();
  bool inLibrary(clang::SourceLocation Location) const;

  clang::ASTContext &Context;
  const ParseLog &Log;
  const bool SystemHeaders;
  FunctionIndex Functions;
  TypeLayout Layout;

  llvm::DenseSet<const clang::Decl *> Scanned;
  llvm::DenseSet<clang::SourceLocation> Keywords;
  std::vector<Kernel> Kernels;
  std::vector<LostKernel> Lost;
  std::vector<const clang::FunctionDecl *> Unused, Hosts, Externals;
  llvm::SetVector<const clang::FunctionDecl *> Own;
  LaunchFinder Finder;
  LaunchMap Launches;
  bool HasUserCode = false;
};

} // namespace warplint

#endif
