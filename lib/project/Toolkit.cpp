#include "project/Toolkit.h"
#include "project/Paths.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"
#include <mutex>

using namespace llvm;

namespace warplint {

static Toolkit toolkitAt(StringRef Place, StringRef FoundBy) {
  if (Place.empty())
    return {};
  std::string Root = canonicalPath(Place);
  if (sys::fs::is_regular_file(Root))
    Root = sys::path::parent_path(sys::path::parent_path(Root)).str();

  // Conda keeps the headers under targets/ alone.
  const bool Arm = Triple(sys::getProcessTriple()).isAArch64();
  for (const char *Folder : {"include", Arm ? "targets/sbsa-linux/include"
                                            : "targets/x86_64-linux/include"}) {
    Toolkit Found;
    Found.Include = canonicalPath(Folder, Root);
    const auto Header =
        MemoryBuffer::getFile(Found.Include + "/cuda_runtime_api.h");
    unsigned Version = 0;
    // The runtime's package alone lacks the compiler's headers, under crt/.
    if (!Header || !sys::fs::exists(Found.Include + "/crt/host_config.h") ||
        (*Header)
            ->getBuffer()
            .split("#define CUDART_VERSION")
            .second.ltrim()
            .consumeInteger(10, Version))
      continue;
    Found.FoundBy = FoundBy;
    Found.Major = Version / 1000;
    Found.Minor = Version % 1000 / 10;
    Found.HasCurand =
        sys::fs::exists(Found.Include + "/curand_mtgp32_kernel.h");
    return Found;
  }
  return {};
}

static Toolkit search(StringRef Hint) {
  if (sys::Process::GetEnv("CUDA_PATH") == "none")
    return {};
  if (Toolkit Found = toolkitAt(Hint, "the compile command"))
    return Found;
  for (const char *Variable :
       {"CUDA_PATH", "CUDA_HOME", "CUDAToolkit_ROOT", "CUDACXX"})
    if (Toolkit Found =
            toolkitAt(sys::Process::GetEnv(Variable).value_or(""), Variable))
      return Found;
  if (const ErrorOr<std::string> Nvcc = sys::findProgramByName("nvcc"))
    if (Toolkit Found = toolkitAt(*Nvcc, "nvcc on PATH"))
      return Found;
  for (const char *Folder : {"/usr/local/cuda", "/opt/cuda", "/usr"})
    if (Toolkit Found = toolkitAt(Folder, "its usual folder"))
      return Found;
  return {};
}

Toolkit findToolkit(StringRef Hint) {
  static std::mutex Lock;
  static StringMap<Toolkit> Known;
  const std::lock_guard Held(Lock);
  const auto [It, New] = Known.try_emplace(Hint);
  if (New)
    It->second = search(Hint);
  return It->second;
}

} // namespace warplint
