// The flags for headers that Python packages hold.

#ifndef WARPLINT_PROJECT_PACKAGES_H
#define WARPLINT_PROJECT_PACKAGES_H

#include "flags/Environment.h"

namespace warplint {

/// Whether \p Header is PyTorch's, which no other folder should stand in for.
bool isTorchHeader(llvm::StringRef Header);

/// The flags that make \p Header found; none if no package has it. For PyTorch
/// they are those of torch.utils.cpp_extension, as the build scripts between
/// \p User and \p Root change them. Those are searched, and never run.
Arguments packageFlags(llvm::StringRef Header, llvm::StringRef User,
                       llvm::StringRef Root);

/// The flag that adds \p Number, such as "90", to the architectures of a build.
std::string architectureFlag(const std::string &Number);

} // namespace warplint

#endif
