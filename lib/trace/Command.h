// The user's command, which keeps warplint's terminal and gets its signals.

#ifndef WARPLINT_TRACE_COMMAND_H
#define WARPLINT_TRACE_COMMAND_H

#include "support/Text.h"
#include <optional>

namespace warplint {

/// The path of its program, or why it cannot be run.
llvm::Expected<std::string> findCommand(const Arguments &Line);

/// One at a time. Until it is destroyed, Ctrl-C ends only the command.
class Command {
public:
  Command();
  Command(const Command &) = delete;
  Command &operator=(const Command &) = delete;
  ~Command();

  /// \p Settings are "NAME=VALUE". With \p OutputToErrors, warplint's own
  /// output stays apart from the command's.
  llvm::Error start(const Arguments &Line, const Arguments &Settings,
                    bool OutputToErrors);
  /// Its exit status as a shell has it, once it has ended.
  std::optional<int> status();
  bool wasInterrupted() const;

private:
  std::optional<int> Status;
};

} // namespace warplint

#endif
