// Modules, and the running of their kernels.

#include "test/record/driver/StandIn.h"
#include <csetjmp>
#include <cstring>
#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

using namespace stand_in;

CUresult stand_in::Sticky = CUDA_SUCCESS;
uint64_t stand_in::Clock = 1;

static uint64_t Deadline = 0;
static std::jmp_buf Aborted;
/// As under a real driver, a new kernel may get the handle of an unloaded one.
static std::vector<decltype(CUmod_st::Functions)::node_type> FreeHandles;

static void step(const void *At) {
  constexpr uintptr_t FirstPage = 1 << 16;
  if (reinterpret_cast<uintptr_t>(At) < FirstPage)
    Sticky = CUDA_ERROR_ILLEGAL_ADDRESS;
  if (++Clock > Deadline)
    Sticky = CUDA_ERROR_NOT_READY;
  if (Sticky)
    std::longjmp(Aborted, 1);
}

// What ../Inputs/on_host.h declares, and what -fsanitize=thread calls.
// NOLINTBEGIN(readability-identifier-naming)
extern "C" {
std::array<unsigned, 3> threadIdx, blockIdx, blockDim, gridDim;
long long clock64() { return static_cast<long long>(++Clock) * 1000; }

#define ACCESSES(Kind)                                                         \
  void __tsan_##Kind##1(void *At) { step(At); }                                \
  void __tsan_##Kind##2(void *At) { step(At); }                                \
  void __tsan_##Kind##4(void *At) { step(At); }                                \
  void __tsan_##Kind##8(void *At) { step(At); }                                \
  void __tsan_##Kind##16(void *At) { step(At); }                               \
  void __tsan_##Kind##_range(void *At, size_t) { step(At); }
ACCESSES(read)
ACCESSES(write)
void __tsan_init() {}
void __tsan_func_entry(void *) {}
void __tsan_func_exit() {}
}
// NOLINTEND(readability-identifier-naming)

/// False after the last.
static bool advance(std::array<unsigned, 3> &Index,
                    const std::array<unsigned, 3> &Size) {
  for (size_t Axis = 0; Axis < 3; Index[Axis++] = 0)
    if (++Index[Axis] < Size[Axis])
      return true;
  return false;
}

// Its arguments must be integers and pointers, which go in words.
CUresult stand_in::run(const Launch &L) {
  constexpr uint64_t MaxSteps = 200'000'000;
  if (!L.Grid[0] || !L.Block[0] || L.Block[0] * L.Block[1] * L.Block[2] > 1024)
    return CUDA_ERROR_INVALID_VALUE;
  std::array<uint64_t, 6> Words = {};
  size_t Used = 0;
  for (const std::vector<char> &Argument : L.Arguments) {
    std::memcpy(&Words.at(Used), Argument.data(), Argument.size());
    Used += (Argument.size() + 7) / 8;
  }
  const auto Kernel =
      reinterpret_cast<void (*)(uint64_t, ...)>(L.Function->Code);
  const uint64_t Start = Clock;
  Deadline = Start + MaxSteps;
  gridDim = L.Grid;
  blockDim = L.Block;
  if (Sticky || setjmp(Aborted))
    return CUDA_SUCCESS;
  do
    Kernel(Words[0], Words[1], Words[2], Words[3], Words[4], Words[5]);
  while (advance(threadIdx, blockDim) || advance(blockIdx, gridDim));
  noteActivity(L, Start);
  return CUDA_SUCCESS;
}

/// \p Info is a kernel's .nv.info section: a format, a kind and a length each.
static void readParameters(std::string_view Info, CUfunc_st &Into) {
  constexpr char HasLength = 4, Parameter = 0x17;
  for (std::array<uint16_t, 8> Entry = {}; Info.size() >= 4;
       Info.remove_prefix(Info[0] == HasLength ? 4 + Entry[1] : 4)) {
    Info.copy(reinterpret_cast<char *>(Entry.data()), sizeof Entry);
    if (Info[1] == Parameter)
      Into.Parameters[Entry[4]] = {Entry[5], Entry[7] >> 2};
  }
}

CUresult cuModuleLoadData(CUmodule *Module, const void *Image) {
  const auto *Bytes = static_cast<const char *>(Image);
  const auto &Head = *static_cast<const Elf64_Ehdr *>(Image);
  const size_t Size =
      std::max(Head.e_phoff + Head.e_phnum * sizeof(Elf64_Phdr),
               Head.e_shoff + Head.e_shnum * sizeof(Elf64_Shdr));
  size_t HostBytes = 0;
  std::memcpy(&HostBytes, Bytes + Size, sizeof HostBytes);
  // Each load has variables of its own.
  const int File = memfd_create("module", 0);
  if (write(File, Bytes + Size + sizeof HostBytes, HostBytes) < 0)
    return CUDA_ERROR_OPERATING_SYSTEM;
  CUmod_st &Made = *(*Module = new CUmod_st);
  Made.Library =
      dlopen(("/proc/self/fd/" + std::to_string(File)).c_str(), RTLD_NOW);
  if (!Made.Library)
    return CUDA_ERROR_INVALID_IMAGE;

  const auto *Sections =
      reinterpret_cast<const Elf64_Shdr *>(Bytes + Head.e_shoff);
  constexpr std::string_view Prefix = ".nv.info.";
  for (const Elf64_Shdr *S = Sections; S != Sections + Head.e_shnum; ++S)
    if (const std::string Name =
            Bytes + Sections[Head.e_shstrndx].sh_offset + S->sh_name;
        Name.rfind(Prefix, 0) == 0) {
      const std::string Symbol = Name.substr(Prefix.size());
      if (!FreeHandles.empty()) {
        FreeHandles.back().key() = Symbol;
        Made.Functions.insert(std::move(FreeHandles.back()));
        FreeHandles.pop_back();
      }
      CUfunc_st &F = Made.Functions[Symbol];
      F = {&Made, Symbol, dlsym(Made.Library, Symbol.c_str()), {}};
      readParameters({Bytes + S->sh_offset, S->sh_size}, F);
    }
  CUpti_ModuleResourceData Loaded = {0, Size, Bytes};
  announce(CUPTI_CBID_RESOURCE_MODULE_LOADED, &Loaded);
  return CUDA_SUCCESS;
}

CUresult cuModuleUnload(CUmodule Module) {
  announce(CUPTI_CBID_RESOURCE_MODULE_UNLOAD_STARTING, nullptr);
  while (!Module->Functions.empty())
    FreeHandles.push_back(Module->Functions.extract(Module->Functions.begin()));
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunction(CUfunction *Found, CUmodule In, const char *Name) {
  if (!In->Functions.count(Name))
    return CUDA_ERROR_NOT_FOUND;
  *Found = &In->Functions[Name];
  return CUDA_SUCCESS;
}

CUresult cuModuleGetFunctionCount(unsigned *Count, CUmodule In) {
  *Count = In->Functions.size();
  return CUDA_SUCCESS;
}

CUresult cuModuleEnumerateFunctions(CUfunction *List, unsigned, CUmodule In) {
  for (auto &Entry : In->Functions)
    *List++ = &Entry.second;
  return CUDA_SUCCESS;
}

CUresult cuModuleGetGlobal(CUdeviceptr *At, size_t *Bytes, CUmodule In,
                           const char *Name) {
  return TRACED(cuModuleGetGlobal_v2, At, Bytes, In, Name)([&] {
    void *Found = dlsym(In->Library, Name), *Symbol = nullptr;
    if (Dl_info Place;
        !Found || !dladdr1(Found, &Place, &Symbol, RTLD_DL_SYMENT))
      return CUDA_ERROR_NOT_FOUND;
    *At = reinterpret_cast<CUdeviceptr>(Found);
    *Bytes = static_cast<Elf64_Sym *>(Symbol)->st_size;
    addMemory(*At, *Bytes, Memory::Device);
    return CUDA_SUCCESS;
  });
}

CUresult cuKernelGetFunction(CUfunction *, CUkernel) {
  return CUDA_ERROR_INVALID_HANDLE;
}

CUresult cuFuncGetName(const char **Name, CUfunction F) {
  *Name = F->Name.c_str();
  return CUDA_SUCCESS;
}

CUresult cuFuncGetModule(CUmodule *Module, CUfunction F) {
  *Module = F->Module;
  return CUDA_SUCCESS;
}

CUresult cuFuncGetParamInfo(CUfunction F, size_t Index, size_t *Offset,
                            size_t *Bytes) {
  if (!F->Parameters.count(Index))
    return CUDA_ERROR_INVALID_VALUE;
  std::tie(*Offset, *Bytes) = F->Parameters[Index];
  return CUDA_SUCCESS;
}

CUresult cuFuncGetAttribute(int *Value, CUfunction_attribute Which,
                            CUfunction) {
  *Value = Which == CU_FUNC_ATTRIBUTE_NUM_REGS ? 24 : 0;
  return CUDA_SUCCESS;
}

CUresult cuFuncSetAttribute(CUfunction, CUfunction_attribute Which, int) {
  return Which == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES
             ? CUDA_SUCCESS
             : CUDA_ERROR_INVALID_VALUE;
}
