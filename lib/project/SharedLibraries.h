// Chooses the libraries' headers that units should share precompiled.

#ifndef WARPLINT_PROJECT_SHAREDLIBRARIES_H
#define WARPLINT_PROJECT_SHAREDLIBRARIES_H

#include "project/Includes.h"

namespace warplint {

struct LibraryUser {
  /// The system headers that it includes.
  Arguments Names;
  /// The same for the libraries in its own search path, and that whole path.
  Arguments Vendored, Folders;
  /// The files that it would otherwise have precompiled: all that may be among
  /// them, and those that are likely to.
  llvm::StringSet<> Otherwise, OtherwiseLikely;
  /// The answer: headers that it includes, perhaps through others. Each layer
  /// is precompiled on top of the one before, which more units share.
  std::vector<Arguments> Layers;
};

/// \p Users have one prelude, and \p Folders as their search path. A header is
/// chosen if reading it once saves more than it costs to write.
void chooseLibraries(llvm::MutableArrayRef<LibraryUser> Users,
                     const Arguments &Folders, IncludeScanner &Scanner);

} // namespace warplint

#endif
