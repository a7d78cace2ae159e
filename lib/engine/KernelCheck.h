// The base of every check: it turns queries on the model into diagnostics.

#ifndef WARPLINT_ENGINE_KERNELCHECK_H
#define WARPLINT_ENGINE_KERNELCHECK_H

#include "clang-tidy/ClangTidyCheck.h"
#include "engine/Precedence.h"
#include "engine/Session.h"
#include "model/KernelModel.h"
#include <map>

namespace warplint {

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

  /// The session calls these in order, and `visit` for each kernel. It calls
  /// `commit` after each of the first two, for the warnings that it has left.
  virtual void
  checkHost(llvm::ArrayRef<const clang::FunctionDecl *> /*Functions*/,
            const ParseLog & /*Log*/) {}
  RuleWarnings visit(const KernelModel &Model);
  void commit();
  void finish(clang::ASTContext &AST, const Coverage &Covered,
              Observer *Watcher);

  /// For pricing, between `visit` and `commit`.
  std::vector<Warning> &pending() { return Pending; }
  bool emitsPedantic() const { return ShowPedantic || Shared->isObserved(); }
  llvm::StringRef name() const { return CheckName; }
  bool isSuppressed(const Warning &W);
  void setTier(Warning &W) const;
  /// Whether \p W, once it is priced, is a finding at all.
  virtual bool matters(const Warning & /*W*/) const { return true; }

protected:
  virtual void checkKernel(const KernelModel & /*Model*/) {}
  /// Whether its warnings hold of a device function whoever calls it.
  virtual bool needsNoCaller() const { return false; }
  virtual void checkCoverage(const Coverage & /*Covered*/) {}

  /// May lower the tier of \p W, now that every kernel has been seen.
  virtual void reconsider(Warning & /*W*/) {}

  /// What the fix of \p W needs, now that every kernel has been seen.
  virtual Proof proveForUnit(const Warning & /*W*/,
                             const Coverage & /*Covered*/) {
    return {};
  }

  UseClassifier &uses() const { return Shared->uses(); }
  WrittenCode &written() const { return Shared->written(); }
  const std::vector<StridedAccess> &stridesOf(const KernelModel &Model) const {
    return Shared->stridesOf(Model);
  }
  const Gpu &gpu() const { return Shared->gpu(); }

  /// Reads a threshold, and lists it for `--dump-config`. Once a user sets one,
  /// the rule's thresholds decide what is pedantic.
  int64_t option(llvm::StringRef Name, unsigned Default);

  /// Of the warnings with one cause, the first that is not pedantic is worded,
  /// and the others add their sites to it.
  void report(Warning W);

  /// For a pattern that is everywhere: it gains something, with no other fix.
  static bool paysByItself(const Warning &W);

  /// Whether to work out another fix. Each reads its whole function, so their
  /// number in one kernel is bounded.
  bool mayFix() { return ++Fixes <= MaxFixes; }

private:
  static constexpr unsigned MaxFixes = 200;

  /// Nothing if its gain does not decide its tier.
  std::optional<bool> gainsTooLittle(const Warning &W) const;
  void merge(Warning W);
  void noteInstances(Warning &W) const;
  bool flag(llvm::StringRef Name) const;
  std::optional<double> readMinGain() const;
  void emit(Warning &W, Observer *Watcher);

  clang::tidy::ClangTidyContext &Tidy;
  const std::string CheckName;
  const bool ShowPedantic;
  const std::optional<double> MinGain;
  std::map<std::string, int64_t> Numbers;
  bool ThresholdsDecide = false;
  std::shared_ptr<Session> Shared;
  clang::tidy::NoLintDirectiveHandler NoLint;
  const clang::FunctionDecl *Kernel = nullptr;
  unsigned Fixes = 0;
  std::vector<Warning> Pending;
  std::map<Warning::Cause, Warning> Warnings;
  /// Of each kernel, lambda and functor, by its place.
  llvm::DenseMap<clang::SourceLocation,
                 llvm::SmallPtrSet<const clang::FunctionDecl *, 2>>
      Instances;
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
