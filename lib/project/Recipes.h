// Decides what is worth precompiling for a unit.

#ifndef WARPLINT_PROJECT_RECIPES_H
#define WARPLINT_PROJECT_RECIPES_H

#include "project/Cache.h"
#include "project/Project.h"

namespace warplint {

/// The flags to precompile an empty file with, and the user's header among
/// them.
struct Recipe {
  Arguments Flags;
  std::string Directory, Header;
  /// The system headers that it includes earlier than the unit does, beyond
  /// those of the recipe that it builds on.
  Arguments Early;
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

/// The same, for the prelude and any system header.
Arguments libraryFlags(const Job &Unit);

/// For each of \p Units, the recipes that it can use, best first. Each holds
/// the CUDA prelude, and all but the last more besides. One with the user's
/// header can build on any later one, and one with libraries on the next that
/// has no such header.
std::vector<std::vector<Recipe>> recipesFor(llvm::ArrayRef<const Job *> Units,
                                            Cache &Store);

} // namespace warplint

#endif
