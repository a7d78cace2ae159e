// What calls to the CUDA runtime and libraries take on the host.

#ifndef WARPLINT_TARGET_HOSTCOSTS_H
#define WARPLINT_TARGET_HOSTCOSTS_H

namespace warplint {

/// In nanoseconds, with nvcc 13.0 on a Linux host of an H100. They depend more
/// on the driver and the CPU than on the GPU.
namespace host_ns {
/// Each is for making one and destroying it again. Device memory took 70 to 200
/// microseconds, by its size; the handle is one of cuBLAS.
constexpr double DeviceMemory = 100'000, PinnedMemory = 830'000, Stream = 4'000,
                 Handle = 225'000;
/// A copy of a few bytes, and each byte of a large one from pageable memory.
constexpr double Copy = 6'000, CopiedByte = 0.13;
} // namespace host_ns

} // namespace warplint

#endif
