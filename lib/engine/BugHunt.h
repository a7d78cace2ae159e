// Chooses the kernels of a unit whose blocks are run, and shows the checks what
// the runs find.

#ifndef WARPLINT_ENGINE_BUGHUNT_H
#define WARPLINT_ENGINE_BUGHUNT_H

#include "engine/Coverage.h"
#include "host/HostValues.h"
#include "prove/BlockSetup.h"

namespace warplint {

class KernelCheck;
class TranslationUnit;

class BugHunt {
public:
  BugHunt(llvm::ArrayRef<KernelCheck *> All, const ParseLog &Log,
          Coverage &Covered);

  /// \p Tried says that its template arguments are guessed.
  void add(const KernelModel &Model, bool Tried);
  /// Call it after the last `add`.
  void run(TranslationUnit &Source);

private:
  struct Instance {
    const clang::FunctionDecl *Kernel = nullptr;
    std::vector<BlockSetup> Setups;
    /// It could have a race or a skipped barrier.
    bool Cooperates = false;
    /// Of its template arguments.
    uint64_t Hash = 0;
  };

  void search(const Instance &I, TranslationUnit &Source, int64_t &Work);
  void leaveOut(const Instance &I, llvm::StringRef Reason);

  std::vector<KernelCheck *> Checks;
  const ParseLog &Log;
  Coverage &Covered;
  HostValues Values;
  /// By where the kernel is written.
  std::map<clang::SourceLocation, std::vector<Instance>> Instances;
};

} // namespace warplint

#endif
