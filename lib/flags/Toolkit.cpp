#include "flags/Toolkit.h"
#include "flags/Environment.h"
#include "support/Paths.h"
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

bool Toolkit::holds(StringRef Path) const {
  return *this && (isBelow(Path, Include) || any_of(Parts, [&](StringRef Part) {
                     return isBelow(Path, Part);
                   }));
}

static Toolkit toolkitOf(const std::string &Include, Arguments Parts,
                         StringRef FoundBy) {
  Parts.insert(Parts.begin(), Include + "/cccl");
  erase_if(Parts, [](StringRef Part) { return !sys::fs::exists(Part); });
  auto Has = [&](StringRef Name) {
    return any_of(
        concat<const std::string>(ArrayRef(Include), Parts),
        [&](StringRef Folder) { return sys::fs::exists(Folder + "/" + Name); });
  };
  const auto Header = MemoryBuffer::getFile(Include + "/cuda_runtime_api.h");
  unsigned Version = 0;
  // The runtime's package alone lacks the compiler's headers, under crt/.
  if (!Header || !Has("crt/host_config.h") ||
      (*Header)
          ->getBuffer()
          .split("#define CUDART_VERSION")
          .second.ltrim()
          .consumeInteger(10, Version))
    return {};
  return {Include,
          Parts,
          FoundBy.str(),
          Version / 1000,
          Version % 1000 / 10,
          Has("curand_mtgp32_kernel.h")};
}

static Toolkit toolkitAt(StringRef Place, StringRef FoundBy) {
  if (Place.empty())
    return {};
  std::string Root = canonicalPath(Place);
  if (sys::fs::is_regular_file(Root))
    Root = sys::path::parent_path(sys::path::parent_path(Root)).str();

  // Conda keeps the headers under targets/ alone, and the HPC SDK has a toolkit
  // beside its compilers.
  const bool Arm = Triple(sys::getProcessTriple()).isAArch64();
  Arguments Folders = {"include", Arm ? "targets/sbsa-linux/include"
                                      : "targets/x86_64-linux/include"};
  if (sys::path::filename(Root) == "compilers")
    Folders.emplace_back("../cuda/include");
  for (const std::string &Folder : Folders)
    if (Toolkit Found = toolkitOf(canonicalPath(Folder, Root), {}, FoundBy))
      return Found;
  return {};
}

/// CUDA 13's packages share a folder, and each of CUDA 12's has its own.
static Toolkit toolkitFromPip() {
  for (const std::string &Folder :
       environmentFor(canonicalPath(".")).Packages) {
    auto In = [&](StringRef Package) {
      return (Folder + "/nvidia/" + Package + "/include").str();
    };
    constexpr llvm::StringLiteral FoundBy = "the Python environment";
    if (Toolkit Found = toolkitOf(In("cu13"), {}, FoundBy))
      return Found;
    if (Toolkit Found = toolkitOf(
            In("cuda_runtime"),
            {In("cuda_cccl"), In("cuda_nvcc"), In("curand")}, FoundBy))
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
  if (Toolkit Found = toolkitAt(
          sys::Process::GetEnv("CONDA_PREFIX").value_or(""), "CONDA_PREFIX"))
    return Found;
  return toolkitFromPip();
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
