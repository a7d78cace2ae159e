#include "report/Sources.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

namespace warplint {

std::string asUtf8(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

std::string printable(StringRef Text) {
  std::string Result = asUtf8(Text);
  for (char &C : Result)
    if ((static_cast<unsigned char>(C) < ' ' && C != '\t') || C == '\x7f')
      C = '?';
  return Result;
}

std::string relativeTo(StringRef File, StringRef Folder) {
  File.consume_front(Folder.rtrim('/').str() + "/");
  return File.str();
}

std::string Sources::place(const Location &At) const {
  return formatv("{0}:{1}:{2}", printable(path(At.File)), At.Line, At.Column);
}

StringRef Sources::line(const Location &At) {
  const auto [It, New] = Ids.try_emplace(At.File);
  if (New)
    if (auto Buffer = MemoryBuffer::getFile(At.File))
      It->second = Buffers.AddNewSourceBuffer(std::move(*Buffer), SMLoc());
  const SMLoc Start =
      It->second ? Buffers.FindLocForLineAndColumn(It->second, At.Line, 0)
                 : SMLoc();
  if (!Start.isValid())
    return "";
  StringRef Text(Start.getPointer(), strcspn(Start.getPointer(), "\r\n"));
  Text.consume_front("\xEF\xBB\xBF");
  return Text;
}

unsigned Sources::characterColumn(const Location &At) {
  const StringRef Before = line(At).take_front(At.Column - 1);
  return At.Column - Before.size() +
         count_if(asUtf8(Before), [](char C) { return (C & 0xC0) != 0x80; });
}

} // namespace warplint
