#include "engine/MissingHeaders.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace warplint {
namespace {

struct Library {
  /// How the names of its headers start, or a whole name before a '$'.
  llvm::StringLiteral Starts;
  /// It has no kernel, and no macro that a kernel could use without an error.
  bool ForHost;
  llvm::StringLiteral Name = "", Advice = "";
  /// A header that each of its versions has, if others come and go.
  llvm::StringLiteral Constant = "";
};

constexpr Library Libraries[] = {
    {"cmath$ cstdlib$ cstddef$ climits$ new$ type_traits$ stdio.h$ stdlib.h$ "
     "math.h$ assert.h$ features.h$",
     false, "the C++ library's", CppLibraryAdvice},
    {"cub/ thrust/ cuda/ nv/ crt/ cuda_fp cuda_bf16 cuda_pipeline cuComplex.h$ "
     "cooperative_groups mma.h$ curand_kernel.h$ math_constants.h$",
     false, "the CUDA Toolkit's",
     "install the extra 'warplint[cuda]', or set CUDA_PATH", "cub/cub.cuh"},
    {"ATen/ c10/ torch/ THC/", true, "PyTorch's",
     "activate the environment that has torch", "ATen/ATen.h"},
    {"Python.h$ frameobject.h$ structmember.h$", true, "Python's",
     "install python3-dev, or activate an environment"},
    {"pybind11/ nanobind/ numpy/ mpi.h$ nccl.h$ cublas_v2.h$ cublas.h$ "
     "cublasLt.h$ "
     "cudnn cufft.h$ cufftXt.h$ cusparse.h$ cusparse_v2.h$ cusolver "
     "cutensor.h$ "
     "nvml.h$ nvrtc.h$ nvToolsExt nvtx3/ cuda_profiler_api.h$ "
     "cuda_gl_interop.h$ "
     "NvInfer GL/ GLFW/ EGL/ vulkan/ SDL X11/ opencv2/ hdf5.h$ H5Cpp.h$ netcdf "
     "fftw3.h$ cblas.h$ lapacke.h$ mkl gsl/gsl_ png.h$ jpeglib.h$ zlib.h$ "
     "mex.h$ "
     "gtest/ gmock/ catch2/ benchmark/ glog/ gflags/ spdlog/ nlohmann/ "
     "yaml-cpp/",
     true},
};

const Library *libraryOf(StringRef Header) {
  const Library *Found = llvm::find_if(Libraries, [&](const Library &L) {
    return llvm::any_of(llvm::split(L.Starts, ' '), [&](StringRef Start) {
      return Start.consume_back("$") ? Header == Start
                                     : Header.starts_with(Start);
    });
  });
  return Found == std::end(Libraries) ? nullptr : Found;
}

/// A header in no folder may belong to a part that is installed by itself.
bool isOfAnotherVersion(StringRef Header, const Library &From,
                        const ParseLog &Log) {
  return Header.contains('/') && !From.Constant.empty() &&
         llvm::any_of(Log.SearchPath, [&](StringRef Folder) {
           return llvm::sys::fs::exists(Folder + "/" + From.Constant);
         });
}

} // namespace

bool needsNoMissingHeader(const TranslationUnit &Source, const ParseLog &Log,
                          const Coverage &Covered,
                          const SourceManager &Sources) {
  // Any other header may hold kernels, or macros that choose between them.
  for (const ParseError &Header : Log.MissingHeaders)
    if (const Library *From = libraryOf(Header.Message);
        !From || !From->ForHost || StringRef(Header.Message).ends_with(".cuh"))
      return false;
  if (Covered.KernelsSkipped || Covered.KernelError || Covered.Unreadable)
    return false;

  std::set<FileID> Broken;
  for (const ParseError &Error : Log.Errors)
    if (const SourceLocation At = Sources.getExpansionLoc(Error.Location);
        At.isValid() && !Sources.isInSystemHeader(At) &&
        !StringRef(Error.Message).ends_with("file not found"))
      Broken.insert(Sources.getFileID(At));
  // An error in host code may have cost an instantiation, a launch or a lambda.
  if (!Broken.empty() &&
      !(Covered.UsedTemplates.empty() && Covered.UnusedTemplates.empty()))
    return false;
  static const llvm::Regex DeviceLambda(
      R"(][[:space:]]*(__host__|__device__|[A-Z_]+[[:space:]]*\()|LAMBDA)");
  return llvm::all_of(Broken, [&](FileID File) {
    std::set<SourceLocation> Seen;
    for (const auto &[Kernel, Launches] : Source.launches())
      for (const Launch &L : Launches)
        if (L.Location.isValid() &&
            Sources.getFileID(Sources.getSpellingLoc(L.Location)) == File)
          Seen.insert(Sources.getSpellingLoc(L.Location));
    const StringRef Text = Sources.getBufferData(File);
    return Seen.size() >= Text.count("<<<") && !DeviceLambda.match(Text);
  });
}

std::vector<Coverage::Gap> gapsForMissingHeaders(const ParseLog &Log) {
  std::vector<Coverage::Gap> Gaps;
  std::set<StringRef> Said;
  for (const ParseError &Header : Log.MissingHeaders) {
    const Library *From = libraryOf(Header.Message);
    const bool Installed =
        From && isOfAnotherVersion(Header.Message, *From, Log);
    const bool Named = From && !From->Name.empty() && !Installed;
    if (!Said.insert(Named ? StringRef(From->Name) : Header.Message).second)
      continue;
    const std::string Advice =
        Named       ? From->Advice.str()
        : Installed ? From->Name.str() + " other headers are there, so it may "
                                         "belong to another version, or need -I"
                    : "add its folder with -I";
    Gaps.push_back(
        {Header.Location,
         llvm::formatv("{0}, so code that needs {1} was not analysed; {2}",
                       Named ? (From->Name +
                                " headers were not found, such as '" +
                                Header.Message + "'")
                                   .str()
                             : "header '" + Header.Message + "' was not found",
                       Named ? "them" : "it", Advice)});
    // Nothing else can be judged without these.
    if (From == std::begin(Libraries))
      return {Gaps.back()};
  }
  return Gaps;
}

} // namespace warplint
