#include "project/Packages.h"
#include "support/Paths.h"
#include "target/Gpu.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warplint {

bool isTorchHeader(StringRef Header) {
  return Header.contains('/') &&
         is_contained({"ATen", "c10", "torch", "THC"}, Header.split('/').first);
}

/// Those of NVIDIA's libraries, which pip installs one by one.
static Arguments nvidiaFolders(const Environment &Active) {
  Arguments Folders;
  for (const std::string &Packages : Active.Packages)
    for (const std::string &Library : entriesOf(Packages + "/nvidia"))
      if (sys::fs::exists(Library + "/include"))
        Folders.push_back(Library + "/include");
  return Folders;
}

/// A script sets a macro such as WITH_CUDA whenever it runs nvcc, and the other
/// kinds only make more code compile. So no condition of the script matters.
static Arguments flagsInBuildScripts(StringRef User, StringRef Root) {
  static const std::string ForCuda = "([A-Z0-9_]*(WITH|USE|HAVE|ENABLE)_CUDA)";
  // The first group of each is a flag, less its prefix.
  static const std::pair<const char *, Regex> Kinds[] = {
      {"", Regex(R"(["'](-U__CUDA_NO_[A-Z0-9_]+|-std=c\+\+2[03])["'])")},
      {"-D", Regex(R"(["']-D)" + ForCuda + R"((=1)?["'])")},
      // An item of define_macros, and no call such as getenv("USE_CUDA", None).
      {"-D", Regex(R"([[(,[:space:]]\(["'])" + ForCuda +
                   R"(["'], *(None|["']?1["']?)\))")}};
  Arguments Flags;
  for (const std::string &Folder : foldersAbove(User, Root))
    for (const char *Name : {"/setup.py", "/build.py"}) {
      const auto Script = MemoryBuffer::getFile(Folder + Name);
      SmallVector<StringRef, 4> Found;
      for (StringRef Line : split(Script ? (*Script)->getBuffer() : "", '\n'))
        for (const auto &[Prefix, Pattern] : Kinds)
          for (StringRef Rest = Line.split('#').first;
               Pattern.match(Rest, &Found);
               Rest = Rest.substr(Found[0].end() - Rest.begin()))
            Flags.push_back(Prefix + Found[1].str());
    }
  return Flags;
}

std::string architectureFlag(const std::string &Number) {
  return "-gencode=arch=compute_" + Number + ",code=sm_" + Number;
}

static Arguments torchArchitectures() {
  const std::string Wanted =
      sys::Process::GetEnv("TORCH_CUDA_ARCH_LIST").value_or("");
  SmallVector<StringRef> Names, Parts;
  SplitString(Wanted, Names, "; ");
  static const Regex Version(R"(^([0-9]+)\.([0-9]a?))");
  // PyTorch's names for them, each with the newest that it stands for.
  static const StringMap<StringRef> Families = {
      {"Kepler", "3.5"},      {"Kepler+Tesla", "3.7"},
      {"Maxwell", "5.2"},     {"Maxwell+Tegra", "5.3"},
      {"Pascal", "6.1"},      {"Volta", "7.0"},
      {"Volta+Tegra", "7.2"}, {"Turing", "7.5"},
      {"Ampere", "8.6"},      {"Ampere+Tegra", "8.7"},
      {"Ada", "8.9"},         {"Hopper", "9.0"},
      {"Rubin", "10.7"},      {"Blackwell+Tegra", "11.0"},
      {"Blackwell", "12.1"}};
  Arguments Flags;
  for (const StringRef Name : Names)
    if (Version.match(Families.contains(Name) ? Families.at(Name) : Name,
                      &Parts))
      Flags.push_back(architectureFlag((Parts[1] + Parts[2]).str()));
  // PyTorch then builds for the machine's GPU, and never for nvcc's default.
  // The code is that of the GPU of the estimates, and edits suit an old one
  // too.
  if (Flags.empty())
    Flags = {architectureFlag("75"),
             architectureFlag(std::to_string(referenceGpu().Architecture))};
  return Flags;
}

static Arguments torchFlags(StringRef User, StringRef Root) {
  const Environment &Active = environmentFor(Root);
  const std::string Include = Active.find("torch/include");
  if (Include.empty())
    return {};
  Arguments Flags = {"-isystem" + Include,
                     "-isystem" + Include + "/torch/csrc/api/include",
                     "-isystem" + Active.PythonHeaders};
  for (const std::string &Folder : nvidiaFolders(Active))
    Flags.push_back("-idirafter" + Folder);
  append_values(
      Flags, "-D__CUDA_NO_HALF_OPERATORS__", "-D__CUDA_NO_HALF_CONVERSIONS__",
      "-D__CUDA_NO_BFLOAT16_CONVERSIONS__", "-D__CUDA_NO_HALF2_OPERATORS__",
      "--expt-relaxed-constexpr", "-DTORCH_API_INCLUDE_EXTENSION_H",
      "-DTORCH_EXTENSION_NAME=extension");
  // A PyTorch for the CPU lacks this one header of those for CUDA.
  if (!sys::fs::exists(Include + "/c10/cuda/impl/cuda_cmake_macros.h"))
    Flags.emplace_back("-DC10_CUDA_NO_CMAKE_CONFIGURE_FILE");
  if (const std::string Builder = Include + "/../utils/cpp_extension.py";
      mentionsAny(Builder, {"-std=c++20"}) &&
      !mentionsAny(Builder, {"-std=c++17"}))
    Flags.emplace_back("-std=c++20");

  append_range(Flags, torchArchitectures());
  for (const std::string &Flag : flagsInBuildScripts(User, Root))
    if (StringRef(Flag).starts_with("-U"))
      erase(Flags, "-D" + Flag.substr(2));
    else if (!is_contained(Flags, Flag))
      Flags.push_back(Flag);
  return Flags;
}

Arguments packageFlags(StringRef Header, StringRef User, StringRef Root) {
  if (isTorchHeader(Header))
    return torchFlags(User, Root);

  // Python is asked only about a header that it may know.
  constexpr std::pair<llvm::StringLiteral, llvm::StringLiteral> Holders[] = {
      {"pybind11/", "pybind11/include"}, {"pybind11/", "torch/include"},
      {"nanobind/", "nanobind/include"}, {"numpy/", "numpy/_core/include"},
      {"numpy/", "numpy/core/include"},  {"cupy/", "cupy/_core/include"},
      {"pycuda-", "pycuda/cuda"}};
  auto Holds = [&](StringRef Folder) {
    return !Folder.empty() && sys::fs::exists(Folder + "/" + Header);
  };
  for (const auto &[Start, Path] : Holders)
    if (Header.starts_with(Start))
      if (const Environment &Active = environmentFor(Root);
          Holds(Active.find(Path)))
        return {"-isystem" + Active.find(Path),
                "-isystem" + Active.PythonHeaders};
  if (Header == "Python.h" && Holds(environmentFor(Root).PythonHeaders))
    return {"-isystem" + environmentFor(Root).PythonHeaders};
  if (Header.starts_with("cu") || Header.starts_with("nv") ||
      Header.starts_with("nccl"))
    for (const std::string &Folder : nvidiaFolders(environmentFor(Root)))
      if (Holds(Folder))
        return {"-idirafter" + Folder};
  return {};
}

} // namespace warplint
