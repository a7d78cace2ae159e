// Runs the checks on one unit, in this process.

#ifndef WARPLINT_DRIVER_LINTUNIT_H
#define WARPLINT_DRIVER_LINTUNIT_H

#include "clang-tidy/ClangTidyOptions.h"
#include "driver/Linking.h"
#include "driver/RunOptions.h"
#include "finding/Report.h"
#include "frontend/Preamble.h"
#include "target/Gpu.h"
#include "target/Ptxas.h"

namespace warplint {

/// What is known of the GPU, the machine code and the launches, beyond the
/// unit's command.
struct Machine {
  std::optional<Gpu> Target;
  CompiledFunctions Kernels;
  SharedRecord Launches;
};

Report lintUnit(const Job &Unit, const Imports &Told,
                const clang::tidy::ClangTidyOptions &Chosen, const Machine &For,
                const RunOptions &Given, const Preamble &Precompiled,
                llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);

} // namespace warplint

#endif
