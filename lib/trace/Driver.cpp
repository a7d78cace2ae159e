#include "trace/Driver.h"
#include "flags/Environment.h"
#include "flags/Toolkit.h"
#include "support/Paths.h"
#include "support/Workers.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Process.h"
#include <dlfcn.h>

using namespace llvm;

namespace warplint {

/// It has cuFuncGetParamInfo.
constexpr int LeastDriver = 12040;

template <typename... Parameters>
static int callDriver(void *Driver, const char *Name, Parameters... Given) {
  const auto Function =
      reinterpret_cast<int (*)(Parameters...)>(dlsym(Driver, Name));
  return Function ? Function(Given...) : -1;
}

/// A CUPTI works with its own major version of the driver, and with later ones.
static Expected<std::string> findCupti(int NewestMajor) {
  const Toolkit Cuda = findToolkit();
  for (int Major = NewestMajor; Major >= LeastDriver / 1000; --Major) {
    const std::string Name = "libcupti.so." + itostr(Major);
    Arguments Places;
    for (const std::string &Packages :
         environmentFor(canonicalPath(".")).Packages)
      for (const std::string &Own : {"cu" + itostr(Major), {"cuda_cupti"}})
        Places.push_back(
            formatv("{0}/nvidia/{1}/lib/{2}", Packages, Own, Name));
    if (Cuda)
      for (const char *Folder : {"../lib", "../lib64", "../extras/CUPTI/lib64",
                                 "../../../extras/CUPTI/lib64"})
        Places.push_back(formatv("{0}/{1}/{2}", Cuda.Include, Folder, Name));
    Places.push_back(Name);
    for (const std::string &Path : Places)
      if (dlopen(Path.c_str(), RTLD_LAZY))
        return Path;
  }
  return createStringError(formatv(
      "CUPTI, which times the kernels, was not found in Python's "
      "packages or the CUDA Toolkit; run 'pip install {0}'",
      NewestMajor == 12 ? "nvidia-cuda-cupti-cu12"
                        : "nvidia-cuda-cupti==" + itostr(NewestMajor) + ".*"));
}

static Expected<std::string> probe() {
  void *const Driver = dlopen("libcuda.so.1", RTLD_LAZY);
  if (!Driver)
    return createStringError("this needs a GPU, and NVIDIA's driver "
                             "(libcuda.so.1) was not found");
  int Version = 0, Count = 0;
  const int Status = callDriver(Driver, "cuInit", 0U);
  if (Status || callDriver(Driver, "cuDeviceGetCount", &Count) || !Count) {
    const char *Why = "it has no device";
    if (Status)
      callDriver(Driver, "cuGetErrorName", Status, &Why);
    return createStringError(
        Twine("this needs a GPU, and NVIDIA's driver finds none: ") +
        (Why ? Why : "it does not start"));
  }
  callDriver(Driver, "cuDriverGetVersion", &Version);
  if (Version < LeastDriver)
    return createStringError(formatv(
        "this needs a driver for CUDA 12.4 or later (550), and NVIDIA's "
        "driver here is for {0}.{1}",
        Version / 1000, Version % 1000 / 10));
  return findCupti(Version / 1000);
}

Expected<Injection> findInjection() {
  if (!sys::Process::GetEnv("CUDA_INJECTION64_PATH").value_or("").empty())
    return createStringError("CUDA_INJECTION64_PATH is set, so another tool is "
                             "attached; run without it");
  Injection Found{dataPath("../../lib/libwarplint-inject.so"), ""};
  if (!sys::fs::exists(Found.Library))
    return createStringError("'" + Found.Library +
                             "' is missing; install warplint again");
  // A process that has started CUDA cannot fork.
  std::string Answer;
  runWorkers(
      1, {},
      [](size_t) {
        Expected<std::string> Cupti = probe();
        return Cupti ? "+" + *Cupti : toString(Cupti.takeError());
      },
      [&](size_t, Expected<std::string> Said) {
        Answer = Said ? *Said
                      : "cannot start NVIDIA's driver: " +
                            toString(Said.takeError());
      });
  if (!StringRef(Answer).starts_with("+"))
    return createStringError(Answer);
  Found.Cupti = Answer.substr(1);
  return Found;
}

} // namespace warplint
