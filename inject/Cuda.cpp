#include "inject/Cuda.h"
#include <cstring>
#include <dlfcn.h>
#include <link.h>

namespace warplint::inject {

Functions Api;
thread_local bool IsOurs = false;

static std::string loadedCupti() {
  std::string Path;
  dl_iterate_phdr(
      [](dl_phdr_info *Library, size_t, void *Found) {
        if (std::strstr(Library->dlpi_name, "/libcupti.so"))
          *static_cast<std::string *>(Found) = Library->dlpi_name;
        return 0;
      },
      &Path);
  return Path;
}

std::string loadFunctions(const std::string &Cupti) {
  const std::string Loaded = loadedCupti();
  void *const Driver = dlopen("libcuda.so.1", RTLD_NOW);
  void *const Tracer =
      Driver ? dlopen((Loaded.empty() ? Cupti : Loaded).c_str(), RTLD_NOW)
             : nullptr;
  if (!Tracer)
    return dlerror();
  std::string Missing;
  auto Load = [&](auto &Into, const std::string &Prefix, const char *Rest) {
    void *Found =
        dlsym(Prefix == "cu" ? Driver : Tracer, (Prefix + Rest).c_str());
    Into = reinterpret_cast<std::remove_reference_t<decltype(Into)>>(Found);
    if (!Found)
      Missing = Prefix + Rest;
  };
#define FUNCTION(Library, Name, Version, ...)                                  \
  Load(Api.Name, #Library, #Name Version);
#include "inject/Cuda.def"
  return Missing.empty() ? "" : "its CUDA libraries lack " + Missing;
}

std::string errorName(int Status) {
  const char *Name = nullptr;
  return Api.GetErrorName(Status, &Name) ? "error " + std::to_string(Status)
                                         : Name;
}

int deviceAttribute(cu::DeviceAttribute Which) {
  int Device = 0, Value = 0;
  Api.CtxGetDevice(&Device);
  Api.DeviceGetAttribute(&Value, Which, Device);
  return Value;
}

int functionAttribute(Handle Function, cu::FunctionAttribute Which) {
  int Value = 0;
  Api.FuncGetAttribute(&Value, Which, Function);
  return Value;
}

} // namespace warplint::inject
