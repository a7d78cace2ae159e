// The checks that run on one translation unit, and the models that they share.

#ifndef WARPLINT_CHECKS_SESSION_H
#define WARPLINT_CHECKS_SESSION_H

#include "analysis/ParseLog.h"
#include "checks/Warning.h"
#include "llvm/ADT/StringRef.h"

namespace clang {
class ASTContext;
} // namespace clang

namespace warplint {

class KernelCheck;

/// How much of a unit was analysed.
struct Coverage {
  struct Gap {
    clang::SourceLocation Location;
    std::string Message;
  };

  unsigned Kernels = 0, KernelsSkipped = 0;
  std::vector<Gap> Gaps;
  /// The unit has errors, and nothing that compiled.
  bool Unreadable = false;
  /// Kernel templates that nothing instantiates, and those that something does.
  std::vector<clang::SourceLocation> UnusedTemplates, UsedTemplates;
};

/// Receives what clang-tidy's diagnostics cannot carry.
class Observer {
public:
  virtual ~Observer() = default;

  /// \p W was just emitted. If it is \p Hidden, that was only to learn whether
  /// the user's filters would let it through.
  virtual void warned(llvm::StringRef Check, const Warning &W, bool Hidden) = 0;
  virtual void finished(const Coverage &Covered, const ParseLog &Log) = 0;
};

/// Builds each kernel's model once, shows it to every check, and frees it.
class Session {
public:
  /// Adds \p Check to the session of the unit that \p PP is about to parse.
  static std::shared_ptr<Session> join(clang::Preprocessor &PP,
                                       KernelCheck &Check);

  /// Applies to the sessions that this thread starts from now on.
  static void observe(Observer *By);

  /// Only the first call does anything.
  void run(clang::ASTContext &Context, bool SystemHeaders);

private:
  Coverage analyse(clang::ASTContext &Context, bool SystemHeaders);

  const clang::Preprocessor *Parser = nullptr;
  std::shared_ptr<ParseLog> Log;
  std::vector<KernelCheck *> Checks;
  Observer *Watcher = nullptr;
};

} // namespace warplint

#endif
