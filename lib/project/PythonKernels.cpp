#include "project/PythonKernels.h"
#include "project/Programs.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace warplint {

static bool fromJSON(const json::Value &From, PythonPlace &Into,
                     json::Path At) {
  json::ObjectMapper Members(From, At);
  return Members && Members.map("line", Into.Line) &&
         Members.map("column", Into.Column);
}

static bool fromJSON(const json::Value &From, PythonProgram::Run &Into,
                     json::Path At) {
  std::vector<unsigned> Numbers;
  if (!json::fromJSON(From, Numbers, At) || Numbers.size() != 4)
    return false;
  Into = {Numbers[0], {Numbers[1], Numbers[2]}, Numbers[3]};
  return true;
}

static bool fromJSON(const json::Value &From, PythonProgram &Into,
                     json::Path At) {
  json::ObjectMapper Members(From, At);
  return fromJSON(From, Into.At, At) && Members.map("text", Into.Text) &&
         Members.map("places", Into.Runs) &&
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
         Members.map("left_out", Into.LeftOut);
}

PythonPlace PythonProgram::placeOf(unsigned Line, unsigned Column) const {
  size_t Offset = 0;
  for (; Line > 1 && Offset < Text.size(); --Line)
    Offset = std::min(Text.find('\n', Offset), Text.size()) + 1;
  Offset += Column - 1;
  const auto After =
      partition_point(Runs, [&](const Run &R) { return R.Offset <= Offset; });
  if (After == Runs.begin())
    return At;
  const Run &In = After[-1];
  return {In.At.Line,
          In.At.Column + static_cast<unsigned>(Offset - In.Offset) * In.Step};
}

/// Each byte keeps its line and column, whatever the encoding.
static std::string asAscii(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  std::string Result = join(split(Text, "\r\n"), "\n");
  std::replace_if(
      Result.begin(), Result.end(), [](char C) { return !llvm::isASCII(C); },
      '_');
  return Result;
}

Expected<std::vector<PythonFile>> findPythonKernels(const Arguments &Texts) {
  Expected<std::string> Answer = outputOfScript(
      "find_kernels.py", {},
      formatv("{0}", json::Value(json::Array(map_range(Texts, asAscii))))
          .str());
  if (!Answer)
    return Answer.takeError();
  return json::parse<std::vector<PythonFile>>(*Answer);
}

} // namespace warplint
