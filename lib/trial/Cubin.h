// The kernels and the variables of a cubin.

#ifndef WARPLINT_TRIAL_CUBIN_H
#define WARPLINT_TRIAL_CUBIN_H

#include "llvm/Support/Error.h"
#include <map>
#include <set>

namespace warplint {

/// Its maps are by comparableName, since symbols have a hash of the file's
/// path.
struct Cubin {
  struct Kernel {
    std::string Symbol;
    /// Its instructions, and the constants that are its own.
    std::string Code;
    /// The driver's functions that it may call, such as "vprintf".
    std::set<std::string> Calls;
  };

  struct Variable {
    std::string Symbol;
    uint64_t Bytes = 0;
    bool Constant = false;
    /// Empty for zeros.
    std::string Initial;
  };

  std::string Image;
  std::map<std::string, Kernel> Kernels;
  /// Not the compiler's own strings and tables, which nothing writes.
  std::map<std::string, Variable> Variables;
  /// What the compiler's own tables of numbers hold.
  std::set<std::string> Tables;
};

llvm::Expected<Cubin> parseCubin(std::string Image);

/// Whether both have the same code for \p Kernel, and no variable of both
/// starts with other values.
bool runsAlike(const Cubin &A, const Cubin &B, const std::string &Kernel);

} // namespace warplint

#endif
