#include "inject/Calls.h"

namespace warplint::inject {

static const std::map<std::string_view, CallKind::Action> &actions() {
  static const std::map<std::string_view, CallKind::Action> ByName = {
      {"cuLaunchKernel", CallKind::Launch},
      {"cuLaunchCooperativeKernel", CallKind::LaunchCooperative},
      {"cuLaunchKernelEx", CallKind::LaunchEx},
      {"cuStreamBeginCapture", CallKind::BeginCapture},
      {"cuStreamBeginCaptureToGraph", CallKind::BeginCapture},
      {"cuStreamEndCapture", CallKind::EndCapture},
      {"cuGraphInstantiate", CallKind::Instantiate},
      {"cuGraphInstantiateWithFlags", CallKind::Instantiate},
      {"cuGraphInstantiateWithParams", CallKind::Instantiate},
      {"cuGraphExecUpdate", CallKind::UpdateGraph},
      {"cuGraphLaunch", CallKind::LaunchGraph},
      {"cuGraphExecDestroy", CallKind::DestroyGraph},
      {"cuMemAlloc", CallKind::Allocate},
      {"cuMemAllocManaged", CallKind::Allocate},
      {"cuMemAllocHost", CallKind::Allocate},
      {"cuMemHostAlloc", CallKind::Allocate},
      {"cuMemAllocAsync", CallKind::AllocateInStream},
      {"cuMemAllocFromPoolAsync", CallKind::AllocateFromPool},
      {"cuMemAllocPitch", CallKind::Locate},
      {"cuModuleGetGlobal", CallKind::Locate},
      {"cuLibraryGetGlobal", CallKind::Locate},
      {"cuLibraryGetManaged", CallKind::Locate},
      {"cuMemHostRegister", CallKind::Register},
      {"cuMemMap", CallKind::Map},
      {"cuMemUnmap", CallKind::Unmap},
      {"cuMemFree", CallKind::Free},
      {"cuMemFreeAsync", CallKind::Free},
      {"cuMemFreeHost", CallKind::Free},
      {"cuMemHostUnregister", CallKind::Free}};
  return ByName;
}

/// Why no trial is safe after a call of \p Name; null if one is.
static const char *hazardOf(std::string_view Name) {
  constexpr const char *Shared =
      "the process shares GPU memory with another process or device";
  constexpr std::array<std::pair<std::string_view, const char *>, 14> ByStart =
      {{{"cuIpcGetMemHandle", Shared},
        {"cuIpcOpenMemHandle", Shared},
        {"cuMemExportTo", Shared},
        {"cuMemImportFrom", Shared},
        {"cuMemPoolExport", Shared},
        {"cuMemPoolImport", Shared},
        {"cuMemGetHandleForAddressRange", Shared},
        {"cuPointerSetAttribute", Shared},
        {"cuMulticastBind", Shared},
        {"cuCtxEnablePeerAccess", "the process uses several GPUs, as peers"},
        {"cuImportExternalMemory",
         "the process shares memory with another API"},
        {"cuGraphicsMapResources",
         "the process shares memory with another API"},
        {"cuSurfObjectCreate", "the process has surfaces"},
        {"cuGraphAddMemAllocNode", "the process has graphs that allocate"}}};
  for (const auto &[Start, Why] : ByStart)
    if (Name.substr(0, Start.size()) == Start)
      return Why;
  return nullptr;
}

CallKind classify(std::string_view Name) {
  auto Has = [&](std::string_view Part) {
    return Name.find(Part) != std::string_view::npos;
  };
  if (const char *Why = hazardOf(Name))
    return {CallKind::Forbid, false, Why};
  if (const auto It = actions().find(Name.substr(0, Name.find('_')));
      It != actions().end())
    return {It->second, Has("_ptsz")};
  return {Has("Synchronize") || Has("Query") || Has("cuCtxGet") ||
                  Has("cuDeviceGet") || Has("cuGetProcAddress") || Has("cuInit")
              ? CallKind::Passive
              : CallKind::Other};
}

Launch launchOf(const cupti::Call &Call, const CallKind &Kind) {
  struct Plain {
    Handle Function;
    wire::Shape Size;
    Handle Stream;
    void **Parameters, **Extra;
  };
  Launch L;
  if (Kind.Does != CallKind::LaunchEx) {
    const auto &Given = *static_cast<const Plain *>(Call.Arguments);
    const bool Cooperative = Kind.Does == CallKind::LaunchCooperative;
    L = {Given.Function,
         {Given.Size, Given.Stream, nullptr, 0},
         Given.Parameters,
         Cooperative ? nullptr : Given.Extra,
         Cooperative};
  } else if (const auto *Config = word<const cu::LaunchConfig *>(Call, 0)) {
    L = {word<Handle>(Call, 1), *Config, word<void **>(Call, 2),
         word<void **>(Call, 3)};
  }
  return L;
}

} // namespace warplint::inject
