// What each of warplint's commands does.

#ifndef WARPLINT_TOOLS_COMMANDS_H
#define WARPLINT_TOOLS_COMMANDS_H

#include "output/Formats.h"
#include "tools/warplint/Options.h"

namespace warplint {

llvm::Expected<ExitStatus> runLint(const Options &Given);
llvm::Expected<ExitStatus> runList();
llvm::Expected<ExitStatus> runExplain(llvm::StringRef Check);
llvm::Expected<ExitStatus> runDoctor(const Options &Given);
llvm::Expected<ExitStatus> runDump(const Options &Given);
llvm::Expected<ExitStatus> runCompdb(const Options &Given);
/// These two pass on the exit status of the user's command.
llvm::Expected<int> runRecord(const Options &Given);
llvm::Expected<int> runTry(Options Given);

/// Every rule, with its page from the manual.
llvm::ArrayRef<RuleHelp> ruleHelp();

} // namespace warplint

#endif
