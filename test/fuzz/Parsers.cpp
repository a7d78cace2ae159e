// Feeds our own parsers arbitrary bytes. The first byte chooses the parser.

#include "confirm/Profile.h"
#include "flags/NvccFlags.h"
#include "gate/Baseline.h"
#include "interpret/InlinePtx.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace warplint;

static void nvccFlags(StringRef Text) {
  // An options file that may name itself.
  const auto Files = makeIntrusiveRefCnt<vfs::InMemoryFileSystem>();
  Files->addFile("/f", 0, MemoryBuffer::getMemBufferCopy(Text));
  Arguments Words;
  for (const StringRef Word : split(Text, ' '))
    Words.push_back(Word.str());
  consumeError(parseNvccFlags(Words, "/", *Files).takeError());
}

static void baseline(StringRef Text) {
  Baseline Read("/"), Again("/");
  if (errorToBool(Read.parse(Text)))
    return;
  if (errorToBool(Again.parse(Read.print())) || Again.print() != Read.print())
    report_fatal_error("a baseline does not read back as it was written");
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  if (!Size)
    return 0;
  const StringRef Text(Data + 1, Size - 1);
  switch (*Data & 3) {
  case 0:
    nvccFlags(Text);
    break;
  case 1:
    summarizePtx(Text);
    break;
  case 2:
    baseline(Text);
    break;
  default:
    consumeError(parseProfile(Text).takeError());
  }
  return 0;
}
