#include "finding/Sources.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

std::string relativeTo(StringRef File, StringRef Folder) {
  File.consume_front(Folder.rtrim('/').str() + "/");
  return File.str();
}

std::string Sources::place(const Location &At) const {
  const std::string Name = printable(path(At.File));
  // To GitHub's runner, a line that starts with "::" is a command.
  return formatv("{0}{1}:{2}:{3}",
                 StringRef(Name).ltrim().starts_with(":") ? "./" : "", Name,
                 At.Line, At.Column);
}

unsigned Sources::idOf(StringRef File) {
  const auto [It, New] = Ids.try_emplace(File);
  if (New)
    if (auto Buffer = MemoryBuffer::getFile(File))
      It->second = Buffers.AddNewSourceBuffer(std::move(*Buffer), SMLoc());
  return It->second;
}

StringRef Sources::text(StringRef File) {
  const unsigned Id = idOf(File);
  return Id ? Buffers.getMemoryBuffer(Id)->getBuffer() : "";
}

StringRef Sources::line(const Location &At) {
  const unsigned Id = idOf(At.File);
  const SMLoc Start =
      Id ? Buffers.FindLocForLineAndColumn(Id, At.Line, 0) : SMLoc();
  if (!Start.isValid())
    return "";
  StringRef Text(Start.getPointer(), strcspn(Start.getPointer(), "\r\n"));
  Text = withoutBom(Text);
  return Text;
}

unsigned Sources::characterColumn(const Location &At) {
  const StringRef Before = line(At).take_front(At.Column - 1);
  return At.Column - Before.size() +
         count_if(asUtf8(Before), [](char C) { return (C & 0xC0) != 0x80; });
}

} // namespace warplint
