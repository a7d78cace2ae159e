// Runs Nsight Compute's command-line profiler.

#ifndef WARPLINT_CONFIRM_NCU_H
#define WARPLINT_CONFIRM_NCU_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"
#include <set>

namespace warplint {

/// ncu adds some milliseconds to each launch that it times.
constexpr unsigned MaxTimedLaunches = 5000;

/// A few launches of each of these kernels in a run of this program, and the
/// times of all launches in a second run.
struct ProfileRequest {
  std::set<std::string> Kernels;
  std::vector<std::string> Program;
};

/// The shell commands that leave the profile in warplint-profile.csv.
std::string profileCommands(const ProfileRequest &Asked);

/// Both return the source page as CSV. The program's output goes to stderr.
llvm::Expected<std::string> takeProfile(const ProfileRequest &Asked);
llvm::Expected<std::string> loadProfile(llvm::StringRef Path);

} // namespace warplint

#endif
