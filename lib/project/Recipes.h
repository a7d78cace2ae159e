// Decides what is worth precompiling for a unit.

#ifndef WARPLINT_PROJECT_RECIPES_H
#define WARPLINT_PROJECT_RECIPES_H

#include "project/Overlay.h"
#include "project/Project.h"

namespace warplint {

/// The flags to precompile an empty file with, and the user's header among
/// them.
struct Recipe {
  Arguments Flags;
  std::string Directory, Header;
  /// Whether it includes libraries earlier than the unit does.
  bool Reorders = false;
  /// Whether enough units share it to win back the time that writing takes.
  /// If not, it is used only where an earlier run has left it.
  bool WorthBuilding = true;

  bool operator<(const Recipe &Other) const {
    return std::tie(Flags, Directory) < std::tie(Other.Flags, Other.Directory);
  }
};

/// The flags of \p Unit that bear on the CUDA prelude. Most search paths do
/// not, and without them more units share one.
Arguments preludeFlags(const Job &Unit);

/// For each of \p Units, the recipes that it can use, best first. Each holds
/// the CUDA prelude, and all but the last more besides.
std::vector<std::vector<Recipe>> recipesFor(llvm::ArrayRef<const Job *> Units,
                                            const Overlay &Texts);

} // namespace warplint

#endif
