#include "support/Text.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace llvm;

namespace warplint {

StringRef withoutBom(StringRef Text) {
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

Expected<std::string> readText(const Twine &Path) {
  const auto Buffer = MemoryBuffer::getFile(Path);
  if (!Buffer)
    return errorCodeToError(Buffer.getError());
  return withoutBom((*Buffer)->getBuffer()).str();
}

Error writeText(const Twine &Path, StringRef Text) {
  return writeToOutput(Path.str(), [&](raw_ostream &Out) {
    Out << Text;
    return Error::success();
  });
}

std::string asUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

std::string printable(StringRef Text) {
  std::string Result = asUtf8(Text);
  for (char &C : Result)
    if ((static_cast<unsigned char>(C) < ' ' && C != '\t') || C == '\x7f')
      C = '?';
  // The runner obeys this anywhere in a line.
  for (size_t At = 0; (At = Result.find("##[", At)) != std::string::npos;)
    Result[++At] = '?';
  return Result;
}

std::string counted(int64_t N, StringRef Noun) {
  return formatv("{0:N} {1}{2}", N, Noun, N == 1 ? "" : "s");
}

} // namespace warplint
