// Nsight Compute's source page: counters by instruction and source line.

#ifndef WARPLINT_CONFIRM_PROFILE_H
#define WARPLINT_CONFIRM_PROFILE_H

#include "record/Record.h"
#include <map>
#include <set>
#include <vector>

namespace warplint {

/// Transactions of one kind, and how few could have moved the same bytes.
struct Traffic {
  uint64_t Actual = 0, Ideal = 0;

  double ratio() const {
    return Ideal ? static_cast<double>(Actual) / Ideal : 0;
  }
  uint64_t waste() const { return Actual - std::min(Actual, Ideal); }
};

/// Its counters are summed over the launches of its kernel.
struct Instruction {
  /// Without namespaces and template arguments, as findings name it.
  std::string Kernel;
  /// Without modifiers, as in "LDG".
  std::string Opcode;
  uint64_t Executed = 0;
  /// The bytes that it moves for each lane.
  uint64_t Width = 0;
  /// In sectors, but Shared in wavefronts. No local traffic is ideal.
  Traffic Global, Shared, Local;
  /// By file: its own line, and those of the calls that it was inlined through.
  std::set<std::pair<std::string, unsigned>> Lines;
};

struct KernelTime {
  uint64_t Launches = 0, Nanoseconds = 0;
};

struct Profile {
  /// By the kernel's plain name. Empty unless a table of times follows the
  /// page.
  std::map<std::string, KernelTime> Times;
  /// The grids and blocks of that table.
  SharedRecord Launches;
  std::vector<Instruction> Instructions;
  /// By file and line, the source that the program was built from.
  std::map<std::string, std::map<unsigned, std::string>> Text;
};

/// Fails, with advice, unless \p Csv is a whole page with lines and counters.
llvm::Expected<Profile> parseProfile(llvm::StringRef Csv);

} // namespace warplint

#endif
