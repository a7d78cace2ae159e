// The program's kernels, and one launch as the driver is given it.

#ifndef WARPLINT_INJECT_KERNELS_H
#define WARPLINT_INJECT_KERNELS_H

#include "inject/Channel.h"
#include "inject/Cuda.h"
#include <map>
#include <unordered_map>

namespace warplint::inject {

struct Kernel {
  wire::NewKernel Is;
  std::vector<size_t> ParameterOffsets;
  wire::KernelPlan Plan;
};

struct Launch {
  /// A CUfunction, or the CUkernel that the runtime passes for one.
  Handle Function = nullptr;
  cu::LaunchConfig Config = {};
  /// The arguments come in one of these.
  void **Parameters = nullptr, **Extra = nullptr;
  bool Cooperative = false;

  /// Null if the call lacks it.
  char *argument(const Kernel &Of, size_t Parameter) const;
  Address word(const Kernel &Of, size_t Parameter, size_t Offset) const;
  /// Nothing for a number so large that it may be an address or a seed.
  std::optional<int64_t> integer(const Kernel &Of,
                                 const wire::Integer &Which) const;
};

/// Null if \p Given is neither kind of handle.
Handle functionOf(Handle Given);

class Kernels {
public:
  explicit Kernels(Channel &Command) : Command(Command) {}

  /// Tells the command of one that is new. Null if the handle is not valid.
  const Kernel *find(Handle Given);
  /// The driver may now give the same handles to other kernels.
  void forgetHandles();

private:
  Channel &Command;
  std::mutex Lock, Introducing;
  std::unordered_map<Handle, const Kernel *> ByHandle;
  std::map<std::pair<std::string, std::vector<uint32_t>>, Kernel> ByName;
};

} // namespace warplint::inject

#endif
