// warplint's command line.

#ifndef WARPLINT_TOOLS_OPTIONS_H
#define WARPLINT_TOOLS_OPTIONS_H

#include "apply/Fixing.h"
#include "confirm/Confirm.h"
#include "gate/Gate.h"

namespace warplint {

enum class Format : uint8_t { Text, Concise, Json, Sarif, GitHub, GitLab };
/// Usual is by file, or by the time that a profile or a record shows.
enum class Order : uint8_t { Usual, File, Gain };
enum class Action : uint8_t {
  Lint,
  List,
  Explain,
  Doctor,
  Compdb,
  Confirm,
  Record,
  Try,
  Dump
};

enum ExitStatus : uint8_t { Clean = 0, HasFindings = 1, Trouble = 2 };

struct Options {
  Action Command = Action::Lint;
  RunOptions Run;
  GateOptions Gating;
  FixOptions Fixing;
  ConfirmOptions Profiling;
  Format Output = Format::Text;
  Order Sort = Order::Usual;
  /// The file that the target came from, or its name.
  std::string TargetName;
  std::string Html, LaunchesPath, Patch;
  bool ExitZero = false, Statistics = false, Fix = false, PrintCommand = false;
  bool Verbose = false, Quiet = false, Rerun = false;
  /// The check to explain, the kernel to dump, or where compdb or record
  /// writes.
  std::string Operand;
};

/// Prints the help or the version and exits, if it is asked to.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> Arguments);

} // namespace warplint

#endif
