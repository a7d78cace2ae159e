#include "gpu/Check.cuh"
#include "gpu/Gpu.h"

namespace warplint::validate {
namespace {

__global__ void probe() {}

std::string dotted(int Major, int Minor) {
  return std::to_string(Major) + "." + std::to_string(Minor);
}

} // namespace

Machine openGpu() {
  int Driver = 0;
  check(cudaDriverGetVersion(&Driver), "no usable GPU", ExitStatus::NoGpu);
  // The runtime would call a missing driver too old.
  if (Driver == 0)
    throw Error(ExitStatus::NoGpu,
                "no usable GPU: no NVIDIA driver is installed");
  check(cudaSetDevice(0), "no usable GPU", ExitStatus::NoGpu);
  cudaFuncAttributes Loaded;
  check(cudaFuncGetAttributes(&Loaded, probe),
        "no usable GPU for this build (set CMAKE_CUDA_ARCHITECTURES to yours)",
        ExitStatus::NoGpu);

  cudaDeviceProp Properties;
  check(cudaGetDeviceProperties(&Properties, 0), "querying the GPU");
  Machine Host;
  check(cudaMemGetInfo(&Host.FreeBytes, &Host.MemoryBytes), "querying memory");
  Host.Gpu = Properties.name;
  Host.ComputeCapability = dotted(Properties.major, Properties.minor);
  Host.Multiprocessors = Properties.multiProcessorCount;
  Host.L2Bytes = Properties.l2CacheSize;
  Host.Driver = dotted(Driver / 1000, Driver % 1000 / 10);
  Host.Toolkit = dotted(__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__) + "." +
                 std::to_string(__CUDACC_VER_BUILD__);
  return Host;
}

} // namespace warplint::validate
