#include "project/PythonKernels.h"
#include "support/Paths.h"
#include "support/Programs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace warplint {

static bool fromJSON(const json::Value &From, PythonPlace &Into,
                     json::Path At) {
  json::ObjectMapper Members(From, At);
  return Members && Members.map("file", Into.File) &&
         Members.map("line", Into.Line) && Members.map("column", Into.Column);
}

static bool fromJSON(const json::Value &From, PythonProgram::Run &Into,
                     json::Path At) {
  json::ObjectMapper Members(From, At);
  return fromJSON(From, Into.At, At) && Members.map("offset", Into.Offset) &&
         Members.map("step", Into.Step);
}

static bool fromJSON(const json::Value &From, PythonProgram &Into,
                     json::Path At) {
  json::ObjectMapper Members(From, At);
  return fromJSON(From, Into.At, At) && Members.map("text", Into.Text) &&
         Members.map("places", Into.Runs) &&
         Members.map("compiler", Into.Compiler) &&
         Members.map("options", Into.Options) &&
         Members.map("folders", Into.Folders) &&
         Members.map("complete", Into.Complete);
}

static bool fromJSON(const json::Value &From,
                     std::pair<PythonPlace, std::string> &Into, json::Path At) {
  return fromJSON(From, Into.first, At) &&
         json::ObjectMapper(From, At).map("reason", Into.second);
}

static bool fromJSON(const json::Value &From, PythonFile &Into, json::Path At) {
  json::ObjectMapper Members(From, At);
  return Members && Members.map("programs", Into.Programs) &&
         Members.map("left_out", Into.LeftOut) &&
         Members.map("reads", Into.Reads);
}

PythonPlace PythonProgram::placeOf(unsigned Line, unsigned Column) const {
  const size_t Offset =
      Lines[std::min<size_t>(Line, Lines.size()) - 1] + Column - 1;
  const auto After =
      partition_point(Runs, [&](const Run &R) { return R.Offset <= Offset; });
  if (After == Runs.begin())
    return At;
  const Run &In = After[-1];
  return {In.At.File, In.At.Line,
          In.At.Column + static_cast<unsigned>(Offset - In.Offset) * In.Step};
}

/// Each byte keeps its line and column, whatever the encoding.
static std::string asAscii(StringRef Text) {
  Text = withoutBom(Text);
  std::string Result = join(split(Text, "\r\n"), "\n");
  std::replace_if(
      Result.begin(), Result.end(), [](char C) { return !llvm::isASCII(C); },
      '_');
  return Result;
}

namespace {
struct Answer {
  std::vector<PythonFile> Modules;
  /// The files that it has to be given before Modules can be trusted.
  Arguments Wanted;
};

bool fromJSON(const json::Value &From, Answer &Into, json::Path At) {
  json::ObjectMapper Members(From, At);
  return Members && Members.map("modules", Into.Modules) &&
         Members.map("wanted", Into.Wanted);
}
} // namespace

Expected<std::vector<PythonFile>> findPythonKernels(const Arguments &Modules,
                                                    vfs::FileSystem &Disk) {
  constexpr uint64_t MaxBytes = 16 << 20;
  json::Object Texts;
  // JSON cannot hold every path.
  StringMap<std::string> Paths;
  json::Array Names;
  auto Add = [&](const std::string &Path) {
    const std::string Name = json::isUTF8(Path) ? Path : json::fixUTF8(Path);
    const auto Status = Disk.status(Path);
    const auto Text =
        Status && Status->isRegularFile() && Status->getSize() <= MaxBytes
            ? Disk.getBufferForFile(Path)
            : std::make_error_code(std::errc::invalid_argument);
    Texts[Name] = Text ? json::Value(asAscii((*Text)->getBuffer())) : nullptr;
    Paths[Name] = canonicalPath(Path);
    return Name;
  };
  for (const std::string &Path : Modules)
    Names.push_back(Add(Path));

  Answer Found;
  do {
    for_each(Found.Wanted, Add);
    Expected<std::string> Text = outputOfScript(
        "find_kernels.py", {},
        formatv("{0}",
                json::Value(json::Object{{"modules", json::Array(Names)},
                                         {"texts", json::Object(Texts)}}))
            .str());
    if (!Text)
      return Text.takeError();
    if (Error Failure = json::parse<Answer>(*Text).moveInto(Found))
      return std::move(Failure);
  } while (!Found.Wanted.empty());

  for (PythonFile &Module : Found.Modules) {
    for (PythonProgram &Program : Module.Programs) {
      for (const StringRef Line : split(Program.Text, '\n'))
        Program.Lines.push_back(Line.begin() - Program.Text.data());
      Program.At.File = Paths[Program.At.File];
      for (PythonProgram::Run &R : Program.Runs)
        R.At.File = Paths[R.At.File];
    }
    for (auto &[At, Reason] : Module.LeftOut)
      At.File = Paths[At.File];
    for (std::string &File : Module.Reads)
      File = Paths[File];
  }
  return std::move(Found.Modules);
}

} // namespace warplint
