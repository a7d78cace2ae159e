// A precompiled header, and how one is built on top of another.

#ifndef WARPLINT_FRONTEND_PREAMBLE_H
#define WARPLINT_FRONTEND_PREAMBLE_H

#include "frontend/Cache.h"
#include "frontend/Prefixes.h"

namespace clang {
class CompilerInstance;
class Decl;
} // namespace clang

namespace warplint {

struct Preamble {
  /// Its layers, each of which adds to the one before; none if it is empty.
  Arguments Files;
  /// For each layer, Clang's numbers for what loadRoots returns.
  Arguments Roots;
  /// What it was made from, which a unit that uses it does not read again.
  std::string Manifest;

  bool empty() const { return Files.empty(); }
  /// The file to give Clang, which names the others.
  llvm::StringRef path() const {
    return empty() ? llvm::StringRef() : Files.back();
  }

  /// At namespace scope, the user's functions and classes, and all templates
  /// of kernels. Loading all to find those takes longer than a small unit does.
  std::vector<clang::Decl *> loadRoots(clang::CompilerInstance &User) const;
};

/// Stores the prefix \p Wanted of \p Unit, starting from a shorter one, \p
/// Base. Code with errors is never precompiled, so every unit sees its own.
/// That is stored too, so that it is not tried again.
void buildPreamble(const Job &Unit, const Prefix &Wanted, const Preamble &Base,
                   const Cache &Store);

/// What is stored for \p Wanted, which is empty if it cannot be precompiled.
std::optional<Preamble> loadPreamble(const Prefix &Wanted, Cache &Store);

} // namespace warplint

#endif
