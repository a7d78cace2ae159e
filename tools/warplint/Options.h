// warplint's command line.

#ifndef WARPLINT_TOOLS_OPTIONS_H
#define WARPLINT_TOOLS_OPTIONS_H

#include "project/Project.h"
#include "project/Workers.h"
#include "target/Gpu.h"

namespace warplint {

enum class Format : uint8_t { Text, Json, Sarif, GitHub, GitLab };
/// Usual is by file, or for `confirm` by what the profile shows.
enum class Order : uint8_t { Usual, File, Gain };
enum class Action : uint8_t {
  Lint,
  List,
  Explain,
  Doctor,
  Compdb,
  Confirm,
  Dump
};

enum ExitStatus : uint8_t { Clean = 0, HasFindings = 1, Trouble = 2 };

struct Options {
  Action Command = Action::Lint;
  Request Inputs;
  Format Output = Format::Text;
  std::string Checks;
  bool Pedantic = false, SystemHeaders = false;
  bool ExitZero = false, AllowPartial = false;
  /// As it was written; empty if it was not.
  std::string MinGain;
  Order Sort = Order::Usual;
  std::optional<Gpu> Target;
  /// The file that it came from, or its name.
  std::string TargetName;
  bool Statistics = false, NoCache = false, Compile = false;
  bool Fix = false, UnsafeFixes = false, FixDiff = false;
  WorkerLimits Limits;
  std::string Baseline, WriteBaseline, Diff, Html;
  /// For confirm: the profile, or else the command to take one of.
  std::string Profile;
  Arguments Program;
  bool PrintCommand = false;
  /// Counted from 1.
  unsigned Shard = 1, Shards = 1;
  /// The check to explain, the kernel to dump, or the folder that compdb writes
  /// to.
  std::string Operand;
};

/// Prints the help or the version and exits, if it is asked to.
llvm::Expected<Options> parseOptions(llvm::ArrayRef<const char *> Arguments);

} // namespace warplint

#endif
