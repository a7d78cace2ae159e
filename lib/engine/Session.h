// The checks that run on one translation unit, and the models that they share.

#ifndef WARPLINT_ENGINE_SESSION_H
#define WARPLINT_ENGINE_SESSION_H

#include "ast/WrittenCode.h"
#include "dialect/ParseLog.h"
#include "engine/Coverage.h"
#include "engine/Locator.h"
#include "finding/Finding.h"
#include "finding/Outline.h"
#include "model/Summary.h"
#include "rewrite/Uses.h"
#include "target/Ptxas.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class ASTContext;
class Decl;
} // namespace clang

namespace warplint {

class KernelCheck;

/// The `warplint` command. It gets the findings in place of clang-tidy.
class Observer {
public:
  virtual ~Observer() = default;

  /// The user's declarations and the kernel templates in the unit's
  /// precompiled header, if it has one and they are known.
  virtual std::optional<std::vector<clang::Decl *>> precompiledRoots() = 0;

  /// The GPU that the user has named, if any.
  virtual const Gpu *target() = 0;

  /// Never null. It stands in for the one that the unit's flags name.
  virtual SharedRecord launches() = 0;
  /// Where the unit's outline goes; null if none is wanted.
  virtual Outline *outline() = 0;

  /// Empty unless the unit was compiled.
  virtual const CompiledFunctions &compiled() = 0;

  /// What the other units of the run know.
  virtual const Summaries &summaries() = 0;
  /// Whether this unit is the one to try a header's template that none of them
  /// instantiates.
  virtual bool shouldTry(clang::SourceLocation Template) = 0;

  /// The checks have seen \p Model. \p Tried says that its template arguments
  /// are guessed.
  virtual void examined(const KernelModel &Model, bool Tried,
                        const Gpu &On) = 0;
  /// \p Findings are of every tier, and have yet to go through `conclude`.
  virtual void finished(std::vector<Finding> Findings, const Coverage &Covered,
                        const ParseLog &Log) = 0;
  /// That of the unit's findings.
  virtual Locator &places() = 0;
};

/// What an editor knows of a file beyond the text that it has just parsed.
class EditorContext {
public:
  virtual ~EditorContext() = default;

  /// Adds the errors in the file's precompiled headers to \p Log.
  virtual void addErrors(clang::ASTContext &Context, ParseLog &Log) = 0;
  /// The launches of \p Kernel in a unit that includes the file.
  virtual std::vector<Launch> launchesOf(const clang::FunctionDecl &Kernel) = 0;
};

/// Builds each kernel's model once, shows it to every check, and frees it.
class Session {
public:
  /// Adds \p Check to the session of the unit that \p PP is about to parse.
  static std::shared_ptr<Session> join(clang::Preprocessor &PP,
                                       KernelCheck &Check);

  /// Applies to the sessions that this thread starts from now on.
  static void observe(Observer *By);

  /// Applies to every session. Call it before the first.
  static void useEditor(EditorContext &With);

  /// Only the first call does anything.
  void run(clang::ASTContext &Context, bool SystemHeaders);

  bool isObserved() const { return Watcher; }

  /// Valid during `run`.
  WrittenCode &written() { return *Written; }
  UseClassifier &uses() { return *Uses; }
  Locator &places() { return Watcher ? Watcher->places() : *Places; }
  const Gpu &gpu() const { return *On; }

private:
  clang::Preprocessor *Parser = nullptr;
  std::optional<WrittenCode> Written;
  std::optional<UseClassifier> Uses;
  std::optional<Locator> Places;
  std::shared_ptr<ParseLog> Log;
  std::vector<KernelCheck *> Checks;
  Observer *Watcher = nullptr;
  const Gpu *On = nullptr;
};

} // namespace warplint

#endif
