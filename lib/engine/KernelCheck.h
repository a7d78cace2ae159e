// The base of every check: its options, and its ties to clang-tidy.

#ifndef WARPLINT_ENGINE_KERNELCHECK_H
#define WARPLINT_ENGINE_KERNELCHECK_H

#include "clang-tidy/ClangTidyCheck.h"
#include "cost/Time.h"
#include "engine/Collector.h"
#include "engine/Session.h"

namespace warplint {

class TranslationUnit;
struct Witnesses;

class KernelCheck : public clang::tidy::ClangTidyCheck {
public:
  KernelCheck(llvm::StringRef Name, clang::tidy::ClangTidyContext *Context);

  bool isLanguageVersionSupported(const clang::LangOptions &Lang) const final {
    return Lang.CUDA;
  }
  void registerPPCallbacks(const clang::SourceManager &Sources,
                           clang::Preprocessor *PP,
                           clang::Preprocessor *Expander) final;
  void registerMatchers(clang::ast_matchers::MatchFinder *Finder) final;
  void check(const clang::ast_matchers::MatchFinder::MatchResult &Match) final;
  void storeOptions(clang::tidy::ClangTidyOptions::OptionMap &Stored) final;

  // What the engine asks of every check, in this order.

  void visitHost(const TranslationUnit &Source, const ParseLog &Log);
  /// Leaves its warnings pending, to be priced.
  void visit(const KernelModel &Model);
  std::vector<Warning> &pending() { return Pending; }
  /// Call it while their model lives.
  void commit() { Found.add(std::exchange(Pending, {})); }
  /// Whether it is to be shown what runs of blocks find. \p Model is exact.
  virtual bool needsWitnesses() const { return false; }
  void visitWitnesses(const KernelModel &Model, const Witnesses &Seen);
  std::vector<Finding> finish(const Coverage &Covered);
  /// Gives \p F to clang-tidy or clangd.
  void emit(const Finding &F);

  llvm::StringRef name() const { return CheckName; }
  const Policy &policy() const { return Wanted; }
  Tier tierOf(const Warning &W) const {
    return warplint::tierOf(W.Basis, W.Advised.Pays, Wanted);
  }
  bool emitsPedantic() const {
    return Wanted.ShowsPedantic || Shared->isObserved();
  }
  /// Whether a NOLINT comment stands at \p At, or at the access behind it.
  bool isSuppressed(clang::SourceLocation At, clang::SourceLocation Site);
  bool isSuppressed(const Finding &F);
  /// Whether it lies in a system header that is not linted.
  bool isOutOfReach(const Finding &F);
  WrittenCode &written() const { return Shared->written(); }
  Locator &places() const { return Shared->places(); }

  /// Whether to work out another fix. Each reads its whole function, so their
  /// number in one kernel is bounded.
  bool mayFix() { return ++Fixes <= MaxFixes; }

  // What a rule may add to its findings.

  /// What the fix of a warning needs, once every kernel has been seen.
  virtual Proof proveForUnit(clang::SourceLocation /*Identity*/,
                             const Coverage & /*Covered*/) {
    return {};
  }

protected:
  virtual void
  checkHost(llvm::ArrayRef<const clang::FunctionDecl *> /*Functions*/,
            const ParseLog & /*Log*/) {}
  virtual void checkLaunches(const TranslationUnit & /*Source*/,
                             const ParseLog & /*Log*/) {}
  virtual void checkKernel(const KernelModel & /*Model*/) {}
  virtual void checkWitnesses(const KernelModel & /*Model*/,
                              const Witnesses & /*Seen*/) {}
  /// Whether its warnings hold of a device function whoever calls it.
  virtual bool needsNoCaller() const { return false; }
  virtual void checkCoverage(const Coverage & /*Covered*/) {}

  UseClassifier &uses() const { return Shared->uses(); }
  const Gpu &gpu() const { return Shared->gpu(); }

  /// Reads a number, and lists it for `--dump-config`.
  int64_t option(llvm::StringRef Name, unsigned Default = 0);

  void report(Warning W);

private:
  static constexpr unsigned MaxFixes = 200;

  bool flag(llvm::StringRef Name) const;
  double readMinGain() const;

  clang::tidy::ClangTidyContext &Tidy;
  const std::string CheckName;
  const Policy Wanted;
  std::map<std::string, int64_t> Numbers;
  std::shared_ptr<Session> Shared;
  clang::tidy::NoLintDirectiveHandler NoLint;
  const clang::FunctionDecl *Kernel = nullptr;
  unsigned Fixes = 0;
  std::vector<Warning> Pending;
  Collector Found{*this};
};

using CheckFactory = std::unique_ptr<clang::tidy::ClangTidyCheck>(
    llvm::StringRef Name, clang::tidy::ClangTidyContext *Context);

#define RULE(Name, Class, ...) CheckFactory make##Class;
#include "checks/Rules.def"

/// Ends the file of a check that Rules.def lists.
#define WARPLINT_DEFINE_CHECK(Class)                                           \
  std::unique_ptr<clang::tidy::ClangTidyCheck> make##Class(                    \
      llvm::StringRef Name, clang::tidy::ClangTidyContext *Context) {          \
    return std::unique_ptr<clang::tidy::ClangTidyCheck>(                       \
        new Class(Name, Context));                                             \
  }

} // namespace warplint

#endif
