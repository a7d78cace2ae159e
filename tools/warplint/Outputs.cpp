#include "tools/warplint/Outputs.h"
#include "apply/Rewrite.h"
#include "output/Formats.h"
#include "record/RecordFile.h"
#include "support/Paths.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using namespace llvm;

namespace warplint {

static Error refuse(StringRef Option, StringRef Path, StringRef Why) {
  return createStringError(Option + " would replace '" + Path + "', which " +
                           Why + "; name another file");
}

Error checkOutput(StringRef Option, StringRef Path) {
  const std::string Real = canonicalPath(Path);
  if (Path.empty() || Real == "/dev/null" || !sys::fs::exists(Path))
    return Error::success();
  if (!sys::fs::is_regular_file(Path))
    return refuse(Option, Path, "is not a regular file");
  if (isHeader(Real) ||
      is_contained({".cu", ".c", ".cc", ".cpp", ".cxx", ".py"},
                   sys::path::extension(Real)))
    return refuse(Option, Path, "is a source file");
  return isReadOnly(Path) ? refuse(Option, Path, "is read-only")
                          : Error::success();
}

// Only the page needs a look inside: the gate refuses a file that is no
// baseline.
Error checkOutputs(const Options &Given) {
  if (Error Failure =
          checkOutput("--write-baseline", Given.Gating.WriteBaseline))
    return Failure;
  if (Error Failure = checkOutput("--html", Given.Html);
      Failure || Given.Html.empty())
    return Failure;
  Arguments Used = Given.Run.Inputs.Paths;
  append_values(Used, Given.Gating.Baseline, Given.Gating.WriteBaseline,
                Given.Profiling.Profile, Given.Run.Inputs.BuildPath,
                Given.TargetName, Given.LaunchesPath, Given.Patch);
  if (any_of(Used, [&](StringRef Path) {
        return canonicalPath(Path) == canonicalPath(Given.Html);
      }))
    return refuse("--html", Given.Html, "this run uses");
  const auto Old = MemoryBuffer::getFile(Given.Html);
  if (Old && (*Old)->getBufferSize() &&
      !sys::path::extension(Given.Html).starts_with_insensitive(".htm") &&
      !(*Old)->getBuffer().starts_with_insensitive("<!doctype html"))
    return refuse("--html", Given.Html, "is not a web page");
  return Error::success();
}

Error checkRecordOutput(StringRef Path) {
  if (Error Failure = checkOutput("record", Path))
    return Failure;
  const std::string Real = canonicalPath(Path);
  if (uint64_t Bytes = 0;
      !sys::fs::file_size(Real, Bytes) && Bytes &&
      !mentionsAny(Real, {("\"" + RecordKind + "\"").str()}))
    return refuse("record", Path, "is no launch record");
  if (const StringRef Folder = sys::path::parent_path(Real);
      Real != "/dev/null" && !sys::fs::can_write(Folder))
    return createStringError(
        "cannot write '" + Path + "', as its folder " +
        (sys::fs::exists(Folder) ? "is read-only" : "does not exist"));
  return Error::success();
}

Error writePage(const Report &R, const Options &Given, Sources &Files) {
  if (Given.Html.empty())
    return Error::success();
  if (Error Failure =
          writeToOutput(canonicalPath(Given.Html), [&](raw_ostream &Out) {
            printHtml(R, Files, Out);
            return Error::success();
          }))
    return createStringError("cannot write " + toString(std::move(Failure)));
  return Error::success();
}

} // namespace warplint
