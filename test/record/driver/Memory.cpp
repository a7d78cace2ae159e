// Allocations, mappings and copies.

#include "test/record/driver/StandIn.h"
#include <cstring>

using namespace stand_in;

namespace {

struct Allocation {
  size_t Bytes = 0;
  Memory Is = Memory::Device;
};

std::map<CUdeviceptr, Allocation> Allocations;

void *pointerTo(CUdeviceptr At) {
  return reinterpret_cast<void *>(At); // NOLINT(performance-no-int-to-ptr)
}

CUdeviceptr zeros(size_t Bytes) {
  constexpr size_t Alignment = 256;
  Bytes = (Bytes / Alignment + 1) * Alignment;
  return reinterpret_cast<CUdeviceptr>(
      std::memset(std::aligned_alloc(Alignment, Bytes), 0, Bytes));
}

const std::pair<const CUdeviceptr, Allocation> *allocationAt(CUdeviceptr At) {
  auto It = Allocations.upper_bound(At);
  if (It == Allocations.begin())
    return nullptr;
  --It;
  return At < It->first + It->second.Bytes ? &*It : nullptr;
}

} // namespace

void stand_in::addMemory(CUdeviceptr Start, size_t Bytes, Memory Is) {
  Allocations[Start] = {Bytes, Is};
}

CUresult cuMemAlloc(CUdeviceptr *At, size_t Bytes) {
  return TRACED(cuMemAlloc_v2, At, Bytes)([&] {
    addMemory(*At = zeros(Bytes), Bytes, Memory::Device);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemAllocAsync(CUdeviceptr *At, size_t Bytes, CUstream On) {
  return TRACED(cuMemAllocAsync, At, Bytes, On)([&] {
    addMemory(*At = zeros(Bytes), Bytes, Memory::Device);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemAllocManaged(CUdeviceptr *At, size_t Bytes, unsigned Flags) {
  return TRACED(cuMemAllocManaged, At, Bytes, Flags)([&] {
    addMemory(*At = zeros(Bytes), Bytes, Memory::Managed);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemAllocHost(void **At, size_t Bytes) {
  return TRACED(cuMemAllocHost_v2, At, Bytes)([&] {
    const CUdeviceptr Start = zeros(Bytes);
    addMemory(Start, Bytes, Memory::Host);
    *At = pointerTo(Start);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemFree(CUdeviceptr At) {
  return TRACED(cuMemFree_v2, At)([&] {
    Allocations.erase(At);
    std::free(pointerTo(At));
    return CUDA_SUCCESS;
  });
}

CUresult cuMemAddressReserve(CUdeviceptr *At, size_t Bytes, size_t, CUdeviceptr,
                             unsigned long long) {
  *At = zeros(Bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *, size_t,
                     const CUmemAllocationProp *, unsigned long long) {
  return CUDA_SUCCESS;
}

CUresult cuMemMap(CUdeviceptr At, size_t Bytes, size_t Offset,
                  CUmemGenericAllocationHandle Handle,
                  unsigned long long Flags) {
  return TRACED(cuMemMap, At, Bytes, Offset, Handle, Flags)([&] {
    addMemory(At, Bytes, Memory::Device);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemSetAccess(CUdeviceptr, size_t, const CUmemAccessDesc *, size_t) {
  return CUDA_SUCCESS;
}

CUresult cuMemGetAccess(unsigned long long *Access, const CUmemLocation *From,
                        CUdeviceptr) {
  *Access = From->type == CU_MEM_LOCATION_TYPE_DEVICE
                ? CU_MEM_ACCESS_FLAGS_PROT_READWRITE
                : CU_MEM_ACCESS_FLAGS_PROT_NONE;
  return CUDA_SUCCESS;
}

CUresult cuIpcGetMemHandle(CUipcMemHandle *Handle, CUdeviceptr At) {
  return TRACED(cuIpcGetMemHandle, Handle, At)([&] {
    *Handle = {};
    return CUDA_SUCCESS;
  });
}

CUresult cuMemGetInfo(size_t *Free, size_t *Total) {
  *Free = *Total = size_t{1} << setting("STAND_IN_FREE_BITS", 34);
  return CUDA_SUCCESS;
}

CUresult cuMemGetAddressRange(CUdeviceptr *Start, size_t *Bytes,
                              CUdeviceptr At) {
  const auto *Found = allocationAt(At);
  if (!Found)
    return CUDA_ERROR_NOT_FOUND;
  *Start = Found->first;
  *Bytes = Found->second.Bytes;
  return CUDA_SUCCESS;
}

CUresult cuPointerGetAttribute(void *Value, CUpointer_attribute Which,
                               CUdeviceptr At) {
  const auto *Found = allocationAt(At);
  if (!Found)
    return CUDA_ERROR_INVALID_VALUE;
  const Memory Is = Found->second.Is;
  const std::map<CUpointer_attribute, int> Values = {
      {CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
       Is == Memory::Host ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE},
      {CU_POINTER_ATTRIBUTE_IS_MANAGED, Is == Memory::Managed},
      {CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, 0}};
  *static_cast<int *>(Value) = Values.at(Which);
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoD(CUdeviceptr To, const void *From, size_t Bytes) {
  return TRACED(cuMemcpyHtoD_v2, To, From, Bytes)([&] {
    std::memcpy(pointerTo(To), From, Bytes);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemcpyDtoH(void *To, CUdeviceptr From, size_t Bytes) {
  return TRACED(cuMemcpyDtoH_v2, To, From, Bytes)([&] {
    std::memcpy(To, pointerTo(From), Bytes);
    return CUDA_SUCCESS;
  });
}

CUresult cuMemcpyAsync(CUdeviceptr To, CUdeviceptr From, size_t Bytes,
                       CUstream) {
  for (const CUdeviceptr At : {To, From})
    if (allocationAt(At) != allocationAt(At + Bytes - 1))
      return CUDA_ERROR_INVALID_VALUE;
  std::memcpy(pointerTo(To), pointerTo(From), Bytes);
  return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr To, unsigned char Byte, size_t Bytes,
                         CUstream) {
  std::memset(pointerTo(To), Byte, Bytes);
  return CUDA_SUCCESS;
}
