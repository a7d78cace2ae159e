// Reads the commands of a build, from compile_commands.json or build.ninja.

#ifndef WARPLINT_PROJECT_DATABASE_H
#define WARPLINT_PROJECT_DATABASE_H

#include "flags/Compilers.h"

namespace warplint {

constexpr llvm::StringLiteral DatabaseName = "compile_commands.json",
                              NinjaName = "build.ninja";

/// Every command, with an absolute directory. A file of Ninja's is read by
/// `ninja`, which builds nothing.
llvm::Expected<std::vector<CompileCommand>>
readDatabase(const std::string &Path);

} // namespace warplint

#endif
