// Runs Clang's front end on one unit.

#ifndef WARPLINT_FRONTEND_PARSE_H
#define WARPLINT_FRONTEND_PARSE_H

#include "flags/Job.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"

namespace warplint {

/// Makes a compiler that is ready to run an action on \p Unit, and reports to
/// \p Diagnostics. Returns null, after a diagnostic, if the flags are wrong.
/// \p Text stands in for the unit's file, which then need not exist.
std::unique_ptr<clang::CompilerInstance>
makeCompiler(const Job &Unit, llvm::StringRef Precompiled,
             llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files,
             clang::DiagnosticConsumer &Diagnostics,
             std::optional<llvm::StringRef> Text = std::nullopt);

/// The base of an action whose compiler may be given a precompiled header.
class PreambleUser : public clang::ASTFrontendAction {
protected:
  void ExecuteAction() override;
};

/// Every folder that Clang would search for the headers of \p Unit.
Arguments searchPath(const Job &Unit);

/// Whether the body of \p D can neither run on the device nor lead to a launch.
bool isBodyNeedless(const clang::Decl &D);

/// Wraps \p Inner so that the parser skips such bodies.
std::unique_ptr<clang::ASTConsumer>
skipHostBodies(std::unique_ptr<clang::ASTConsumer> Inner);

} // namespace warplint

#endif
