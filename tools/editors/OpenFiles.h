// What `warplint` would know about a file, and a parse of that file alone
// lacks.

#ifndef WARPLINT_TOOLS_EDITORS_OPENFILES_H
#define WARPLINT_TOOLS_EDITORS_OPENFILES_H

#include "engine/Session.h"
#include "llvm/ADT/StringMap.h"
#include <mutex>

namespace clang {
class SourceManager;
} // namespace clang

namespace warplint {

/// Keeps an editor from warning where CI would not. Safe on any thread.
class OpenFiles : public EditorContext {
public:
  /// Keeps the errors of a preamble that has just been built.
  void notePreamble(const clang::SourceManager &Sources, const ParseLog &Log);

  void addErrors(clang::ASTContext &Context, ParseLog &Log) override;
  std::vector<Launch> launchesOf(const clang::FunctionDecl &Kernel) override;

private:
  struct HeaderError {
    std::string File;
    unsigned Offset = 0;
    std::string Message;
  };

  struct Includer {
    /// Of the unit's text and flags, when it was parsed.
    std::string Digest;
    /// By the kernel's qualified name.
    llvm::StringMap<std::vector<Launch>> Launches;
  };

  std::mutex ErrorsLock, IncludersLock;
  llvm::StringMap<std::vector<HeaderError>> Errors;
  llvm::StringMap<Includer> Includers;
};

} // namespace warplint

#endif
