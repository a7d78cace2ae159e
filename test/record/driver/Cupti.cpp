// The subscriber's callbacks, and the kernels' activity records.

#include "test/record/driver/StandIn.h"
#include <atomic>
#include <cstring>
#include <set>

namespace {

CUpti_CallbackFunc Subscriber = nullptr;
std::set<std::pair<CUpti_CallbackDomain, uint32_t>> Enabled;
CUpti_BuffersCallbackRequestFunc WantBuffer = nullptr;
CUpti_BuffersCallbackCompleteFunc GiveBuffer = nullptr;
std::atomic<bool> Tracing = false;
std::atomic<uint32_t> Calls = 0;
std::recursive_mutex Device;
uint32_t Correlation = 0;
std::vector<CUpti_ActivityKernel9> Activities;

const std::map<uint32_t, const char *> &callNames() {
#define NAMED(Name)                                                            \
  {                                                                            \
    CUPTI_DRIVER_TRACE_CBID_##Name, #Name                                      \
  }
  static const std::map<uint32_t, const char *> Names = {
      NAMED(cuLaunchKernel),     NAMED(cuLaunchKernelEx),
      NAMED(cuMemAlloc_v2),      NAMED(cuMemAllocManaged),
      NAMED(cuMemAllocHost_v2),  NAMED(cuMemAllocAsync),
      NAMED(cuMemFree_v2),       NAMED(cuMemMap),
      NAMED(cuMemcpyHtoD_v2),    NAMED(cuMemcpyDtoH_v2),
      NAMED(cuIpcGetMemHandle),  NAMED(cuModuleGetGlobal_v2),
      NAMED(cuStreamEndCapture), NAMED(cuStreamBeginCapture_v2),
      NAMED(cuGraphLaunch),      NAMED(cuGraphInstantiateWithFlags)};
  return Names;
}

} // namespace

CUresult stand_in::call(CUpti_driver_api_trace_cbid Id, const void *Parameters,
                        const std::function<CUresult()> &Body) {
  CUresult Status = CUDA_SUCCESS;
  uint64_t Kept = 0;
  CUpti_CallbackData Data = {};
  Data.functionParams = Parameters;
  Data.functionReturnValue = &Status;
  Data.correlationData = &Kept;
  Data.correlationId = ++Calls;
  auto Show = [&](CUpti_ApiCallbackSite Site) {
    Data.callbackSite = Site;
    if (Enabled.count({CUPTI_CB_DOMAIN_DRIVER_API, Id}))
      Subscriber(nullptr, CUPTI_CB_DOMAIN_DRIVER_API, Id, &Data);
  };
  Show(CUPTI_API_ENTER);
  {
    const std::lock_guard Held(Device);
    Correlation = Data.correlationId;
    Status = Body();
  }
  Show(CUPTI_API_EXIT);
  return Status;
}

void stand_in::announce(CUpti_CallbackIdResource Event, void *Descriptor) {
  CUpti_ResourceData Data = {};
  Data.resourceDescriptor = Descriptor;
  if (Enabled.count({CUPTI_CB_DOMAIN_RESOURCE, Event}))
    Subscriber(nullptr, CUPTI_CB_DOMAIN_RESOURCE, Event, &Data);
}

void stand_in::noteActivity(const Launch &L, uint64_t Start) {
  if (!Tracing)
    return;
  CUpti_ActivityKernel9 &A = Activities.emplace_back();
  A.kind = CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  A.start = Start;
  A.end = Clock;
  std::memcpy(&A.gridX, L.Grid.data(), sizeof L.Grid);
  std::memcpy(&A.blockX, L.Block.data(), sizeof L.Block);
  A.correlationId = Correlation;
  A.name = L.Function->Name.c_str();
}

CUptiResult cuptiSubscribe(CUpti_SubscriberHandle *, CUpti_CallbackFunc To,
                           void *) {
  if (stand_in::setting("STAND_IN_PROFILER", 0))
    return CUPTI_ERROR_MULTIPLE_SUBSCRIBERS_NOT_SUPPORTED;
  Subscriber = To;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiEnableCallback(uint32_t, CUpti_SubscriberHandle,
                                CUpti_CallbackDomain Domain, uint32_t Id) {
  Enabled.emplace(Domain, Id);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetCallbackName(CUpti_CallbackDomain, uint32_t Id,
                                 const char **Name) {
  if (!callNames().count(Id))
    return CUPTI_ERROR_INVALID_PARAMETER;
  *Name = callNames().at(Id);
  return CUPTI_SUCCESS;
}

CUptiResult cuptiGetResultString(CUptiResult, const char **Text) {
  *Text = "CUPTI_ERROR_UNKNOWN";
  return CUPTI_SUCCESS;
}

CUptiResult
cuptiActivityRegisterCallbacks(CUpti_BuffersCallbackRequestFunc Want,
                               CUpti_BuffersCallbackCompleteFunc Give) {
  WantBuffer = Want;
  GiveBuffer = Give;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityEnable(CUpti_ActivityKind Kind) {
  Tracing = Kind == CUPTI_ACTIVITY_KIND_CONCURRENT_KERNEL;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityDisable(CUpti_ActivityKind) {
  Tracing = false;
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityFlushAll(uint32_t) {
  std::vector<CUpti_ActivityKernel9> Done;
  {
    const std::lock_guard Held(Device);
    Done.swap(Activities);
  }
  for (size_t First = 0; First < Done.size();) {
    uint8_t *Buffer = nullptr;
    size_t Bytes = 0, Most = 0;
    WantBuffer(&Buffer, &Bytes, &Most);
    const size_t Count = std::min(Bytes / sizeof Done[0], Done.size() - First);
    std::memcpy(Buffer, &Done[First], Count * sizeof Done[0]);
    GiveBuffer(nullptr, 0, Buffer, Bytes, Count * sizeof Done[0]);
    First += Count;
  }
  return CUPTI_SUCCESS;
}

CUptiResult cuptiActivityGetNextRecord(uint8_t *Buffer, size_t Bytes,
                                       CUpti_Activity **Record) {
  uint8_t *Next = *Record ? reinterpret_cast<uint8_t *>(*Record) +
                                sizeof(CUpti_ActivityKernel9)
                          : Buffer;
  *Record = reinterpret_cast<CUpti_Activity *>(Next);
  return Next < Buffer + Bytes ? CUPTI_SUCCESS : CUPTI_ERROR_MAX_LIMIT_REACHED;
}
