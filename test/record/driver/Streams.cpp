// The device, and its streams, events, launches and graphs. All work is done at
// once.

#include "test/record/driver/StandIn.h"
#include <cstring>
#include <dlfcn.h>

using namespace stand_in;

int stand_in::setting(const char *Name, int Usual) {
  const char *Text = std::getenv(Name);
  return Text ? std::stoi(Text) : Usual;
}

template <typename T, typename Value>
static CUresult give(T *Into, Value Given) {
  *Into = Given;
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned) {
  if (!setting("STAND_IN_DEVICES", 1))
    return CUDA_ERROR_NO_DEVICE;
  if (const char *Path = std::getenv("CUDA_INJECTION64_PATH"))
    reinterpret_cast<int (*)()>(
        dlsym(dlopen(Path, RTLD_NOW), "InitializeInjection"))();
  return CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult Status, const char **Name) {
  return give(Name, Status == CUDA_ERROR_NO_DEVICE ? "CUDA_ERROR_NO_DEVICE"
                    : Status == CUDA_ERROR_ILLEGAL_ADDRESS
                        ? "CUDA_ERROR_ILLEGAL_ADDRESS"
                        : "CUDA_ERROR_INVALID_VALUE");
}

CUresult cuDriverGetVersion(int *Version) {
  return give(Version, setting("STAND_IN_VERSION", 13000));
}

CUresult cuDeviceGetCount(int *Count) { return give(Count, 1); }

CUresult cuDeviceGetName(char *Name, int Bytes, CUdevice) {
  std::strncpy(Name, "stand-in", Bytes);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *Value, CUdevice_attribute Which, CUdevice) {
  const std::map<CUdevice_attribute, int> Values = {
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 132},
      {CU_DEVICE_ATTRIBUTE_L2_CACHE_SIZE, 1 << 16},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, 9},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 0},
      {CU_DEVICE_ATTRIBUTE_PAGEABLE_MEMORY_ACCESS, 1},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 1024}};
  return give(Value, Values.at(Which));
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *Context, CUdevice) {
  announce(CUPTI_CBID_RESOURCE_CONTEXT_CREATED, nullptr);
  return give(Context, nullptr);
}

CUresult cuCtxGetCurrent(CUcontext *Context) { return give(Context, nullptr); }
CUresult cuCtxSetCurrent(CUcontext) { return CUDA_SUCCESS; }
CUresult cuCtxGetDevice(CUdevice *Device) { return give(Device, 0); }
CUresult cuCtxSynchronize() { return Sticky; }

CUresult cuStreamCreate(CUstream *Stream, unsigned) {
  return give(Stream, new CUstream_st);
}
CUresult cuStreamDestroy(CUstream) { return CUDA_SUCCESS; }
CUresult cuStreamQuery(CUstream) { return Sticky; }

CUresult cuEventCreate(CUevent *Event, unsigned) {
  return give(Event, new CUevent_st);
}
CUresult cuEventDestroy(CUevent) { return CUDA_SUCCESS; }
CUresult cuEventRecord(CUevent Event, CUstream) {
  return give(&Event->At, Clock);
}

// The headers of CUDA 13 name another version, which older drivers lack.
#undef cuEventElapsedTime
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" CUresult cuEventElapsedTime(float *Milliseconds, CUevent Start,
                                       CUevent Stop) {
  return give(Milliseconds, static_cast<float>(Stop->At - Start->At) / 1e6F);
}

static CUresult submit(Launch L, CUstream On, void **Parameters) {
  for (const auto &[Index, Place] : L.Function->Parameters) {
    const auto *Start = static_cast<const char *>(Parameters[Index]);
    L.Arguments.emplace_back(Start, Start + Place.second);
  }
  if (!On || !On->Capturing)
    return run(L);
  On->Capturing->Nodes.push_back(std::move(L));
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction F, unsigned GridX, unsigned GridY,
                        unsigned GridZ, unsigned X, unsigned Y, unsigned Z,
                        unsigned Shared, CUstream On, void **Parameters,
                        void **Extra) {
  return TRACED(cuLaunchKernel, F, GridX, GridY, GridZ, X, Y, Z, Shared, On,
                Parameters, Extra)([&] {
    return submit({F, {GridX, GridY, GridZ}, {X, Y, Z}, Shared, {}}, On,
                  Parameters);
  });
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *C, CUfunction F,
                          void **Parameters, void **Extra) {
  return TRACED(cuLaunchKernelEx, C, F, Parameters, Extra)([&] {
    return submit({F,
                   {C->gridDimX, C->gridDimY, C->gridDimZ},
                   {C->blockDimX, C->blockDimY, C->blockDimZ},
                   C->sharedMemBytes,
                   {}},
                  C->hStream, Parameters);
  });
}

CUresult cuStreamBeginCapture(CUstream On, CUstreamCaptureMode Mode) {
  return TRACED(cuStreamBeginCapture_v2, On, Mode)([&] {
    On->Capturing = new CUgraph_st;
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamEndCapture(CUstream On, CUgraph *Graph) {
  return TRACED(cuStreamEndCapture, On, Graph)([&] {
    *Graph = std::exchange(On->Capturing, nullptr);
    return CUDA_SUCCESS;
  });
}

CUresult cuStreamIsCapturing(CUstream On, CUstreamCaptureStatus *Status) {
  return give(Status, On && On->Capturing ? CU_STREAM_CAPTURE_STATUS_ACTIVE
                                          : CU_STREAM_CAPTURE_STATUS_NONE);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *Made, CUgraph Graph,
                                     unsigned long long Flags) {
  return TRACED(cuGraphInstantiateWithFlags, Made, Graph, Flags)([&] {
    *Made = reinterpret_cast<CUgraphExec>(new CUgraph_st(*Graph));
    return CUDA_SUCCESS;
  });
}

CUresult cuGraphLaunch(CUgraphExec Graph, CUstream On) {
  return TRACED(cuGraphLaunch, Graph, On)([&] {
    for (const Launch &L : reinterpret_cast<CUgraph>(Graph)->Nodes)
      run(L);
    return CUDA_SUCCESS;
  });
}

CUresult cuGraphGetNodes(CUgraph Graph, CUgraphNode *Nodes, size_t *Count) {
  for (size_t I = 0; Nodes && I < Graph->Nodes.size(); ++I)
    Nodes[I] = reinterpret_cast<CUgraphNode>(&Graph->Nodes[I]);
  return give(Count, Graph->Nodes.size());
}

CUresult cuGraphNodeGetType(CUgraphNode, CUgraphNodeType *Type) {
  return give(Type, CU_GRAPH_NODE_TYPE_KERNEL);
}

CUresult cuGraphChildGraphNodeGetGraph(CUgraphNode, CUgraph *) {
  return CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGraphKernelNodeGetParams(CUgraphNode Node,
                                    CUDA_KERNEL_NODE_PARAMS *Into) {
  static std::vector<void *> Parameters;
  Launch &L = *reinterpret_cast<Launch *>(Node);
  Parameters.clear();
  for (std::vector<char> &Argument : L.Arguments)
    Parameters.push_back(Argument.data());
  return give(Into, CUDA_KERNEL_NODE_PARAMS{
                        L.Function, L.Grid[0], L.Grid[1], L.Grid[2], L.Block[0],
                        L.Block[1], L.Block[2], L.SharedBytes,
                        Parameters.data(), nullptr, nullptr, nullptr});
}
