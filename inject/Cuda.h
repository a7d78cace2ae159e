// The parts of the CUDA driver and of CUPTI that are used, as of CUDA 12.4.
// They are declared here so that building needs no toolkit. The tests' stand-in
// for the driver is built on NVIDIA's own headers, and so checks them.

#ifndef WARPLINT_INJECT_CUDA_H
#define WARPLINT_INJECT_CUDA_H

#include "wire/Messages.h"

namespace warplint::inject {

using Handle = void *;
using Address = uint64_t;

namespace cu {

constexpr int NotReady = 600;
enum DeviceAttribute : int {
  Multiprocessors = 16,
  L2Bytes = 38,
  Major = 75,
  Minor = 76,
  PageableAccess = 88,
  MaxSharedBytes = 97
};
enum FunctionAttribute : int {
  StaticShared = 1,
  Registers = 4,
  MaxDynamicShared = 8,
  Carveout = 9,
  AnyClusterSize = 14
};
enum PointerAttribute : int { MemoryType = 2, IsManaged = 8, Ordinal = 9 };
constexpr unsigned DeviceMemory = 2, ReadWrite = 3;
enum LaunchAttribute : int { Cooperative = 2, Cluster = 4, ClusterPolicy = 5 };
enum NodeType : int { KernelNode = 0, GraphNode = 4 };

struct Attribute {
  int Is;
  alignas(8) std::array<int, 16> Value;
};

struct LaunchConfig {
  wire::Shape Size;
  Handle Stream;
  const Attribute *Attributes;
  unsigned AttributeCount;
};

struct KernelNodeParameters {
  Handle Function;
  wire::Shape Size;
  void **Parameters, **Extra;
  Handle Kernel, Context;
};

struct MemoryLocation {
  int Type = 1, Device = 0;
};

} // namespace cu

namespace cupti {

enum Domain : int { DriverApi = 1, Resource = 3 };
enum ResourceEvent : uint32_t {
  ContextCreated = 1,
  ContextEnding = 2,
  ModuleLoaded = 6,
  ModuleUnloading = 7
};
constexpr int ConcurrentKernel = 10, AlreadySubscribed = 39;

struct Call {
  int IsExit;
  const char *Name;
  const void *Arguments;
  const int *Status;
  const char *Symbol;
  Handle Context;
  uint32_t ContextNumber;
  /// A word that is kept from the call's entry to its exit.
  void **Kept;
  uint32_t Correlation;
};

struct Module {
  uint32_t Number;
  size_t Bytes;
  const char *Cubin;
};

struct ResourceData {
  Handle Context, Stream;
  const Module *Loaded;
};

/// The start of CUpti_ActivityKernel9 and of its successors.
struct KernelActivity {
  int Kind;
  std::array<uint32_t, 3> Configuration;
  uint64_t Start, End, Completed;
  uint32_t Device, Context, Stream;
  std::array<uint32_t, 3> Grid, Block;
  std::array<uint32_t, 4> Memory;
  uint32_t Correlation;
  int64_t GridNumber;
  const char *Symbol;
};

using Callback = void(void *, int, uint32_t, const void *);
using BufferWanted = void(uint8_t **, size_t *, size_t *);
using BufferFilled = void(Handle, uint32_t, uint8_t *, size_t, size_t);

} // namespace cupti

/// Each function returns 0 if it succeeds.
struct Functions {
// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define FUNCTION(Library, Name, Version, ...) int (*Name)(__VA_ARGS__);
#include "inject/Cuda.def"
};

extern Functions Api;

/// Fills in Api, and returns why it cannot. A CUPTI that the program has loaded
/// comes before \p Cupti, as two would disturb each other.
std::string loadFunctions(const std::string &Cupti);

/// Such as "CUDA_ERROR_ILLEGAL_ADDRESS".
std::string errorName(int Status);
/// Of the current context's GPU.
int deviceAttribute(cu::DeviceAttribute Which);
int functionAttribute(Handle Function, cu::FunctionAttribute Which);

/// Set while a thread runs this library's code, whose calls are not the
/// program's.
extern thread_local bool IsOurs;

} // namespace warplint::inject

#endif
