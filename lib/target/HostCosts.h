// What calls to the CUDA runtime and libraries take on the host.

#ifndef WARPLINT_TARGET_HOSTCOSTS_H
#define WARPLINT_TARGET_HOSTCOSTS_H

namespace warplint {

/// In nanoseconds, with nvcc 13.0 on a Linux host of an H100. They depend more
/// on the driver and the CPU than on the GPU.
namespace host_ns {
/// Each is for making one and destroying it again.
constexpr double DeviceMemory = 120'000, PinnedMemory = 800'000, Stream = 5'000,
                 Handle = 200'000;
/// A copy of a few bytes, and each byte of a large one from pageable memory.
constexpr double Copy = 5'000, CopiedByte = 0.1;
} // namespace host_ns

} // namespace warplint

#endif
