// Runs the checks on one unit, in this process.

#ifndef WARPLINT_TOOLS_LINTUNIT_H
#define WARPLINT_TOOLS_LINTUNIT_H

#include "clang-tidy/ClangTidyOptions.h"
#include "project/Preambles.h"
#include "report/Report.h"
#include "target/Gpu.h"
#include "tools/warplint/Linking.h"

namespace warplint {

/// \p Precompiled may be empty.
Report lintUnit(const Job &Unit, const Imports &Told,
                const clang::tidy::ClangTidyOptions &Chosen,
                const std::optional<Gpu> &Target, const Preamble &Precompiled,
                llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> Files);

} // namespace warplint

#endif
