// A stand-in for libcuda.so.1 and CUPTI, on NVIDIA's own headers, so that the
// injected library runs with no GPU. Memory is the host's, and a kernel is a
// host loop: ../Inputs/nvcc appends the same source, built by g++, to its
// cubin. Time is the count of that code's loads and stores, so it never varies.

#ifndef WARPLINT_TEST_RECORD_DRIVER_STANDIN_H
#define WARPLINT_TEST_RECORD_DRIVER_STANDIN_H

#include <array>
#include <cupti.h>
#include <functional>
#include <map>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

struct CUfunc_st {
  CUmodule Module = nullptr;
  std::string Name;
  void *Code = nullptr;
  /// The offset and the size of each.
  std::map<size_t, std::pair<size_t, size_t>> Parameters;
};

struct CUmod_st {
  void *Library = nullptr;
  std::map<std::string, CUfunc_st> Functions;
};

namespace stand_in {

struct Launch {
  CUfunction Function = nullptr;
  std::array<unsigned, 3> Grid = {}, Block = {};
  unsigned SharedBytes = 0;
  std::vector<std::vector<char>> Arguments;
};

/// CUDA_ERROR_NOT_READY once a kernel hangs.
extern CUresult Sticky;
extern uint64_t Clock;

/// Runs \p Body between the subscriber's two callbacks.
CUresult call(CUpti_driver_api_trace_cbid Id, const void *Parameters,
              const std::function<CUresult()> &Body);
void announce(CUpti_CallbackIdResource Event, void *Descriptor);
void noteActivity(const Launch &L, uint64_t Start);

CUresult run(const Launch &L);

enum class Memory : uint8_t { Device, Host, Managed };
void addMemory(CUdeviceptr Start, size_t Bytes, Memory Is);

/// A number from the environment, for the tests of what a machine may lack.
int setting(const char *Name, int Usual);

} // namespace stand_in

struct CUgraph_st {
  std::vector<stand_in::Launch> Nodes;
};
struct CUstream_st {
  CUgraph Capturing = nullptr;
};
struct CUevent_st {
  uint64_t At = 0;
};

/// Makes a function that runs a body as that call of the driver.
#define TRACED(Name, ...)                                                      \
  [Given = Name##_params{__VA_ARGS__}](const auto &Body) {                     \
    return stand_in::call(CUPTI_DRIVER_TRACE_CBID_##Name, &Given, Body);       \
  }

#endif
