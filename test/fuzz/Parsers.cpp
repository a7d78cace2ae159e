// Feeds our own parsers arbitrary bytes. The first byte chooses the parser.

#include "confirm/Profile.h"
#include "flags/NvccFlags.h"
#include "gate/Baseline.h"
#include "interpret/InlinePtx.h"
#include "record/KernelNames.h"
#include "record/RecordFile.h"
#include "trial/Cubin.h"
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

static void launchRecord(StringRef Text) {
  const std::optional<Record> Read = expectedToOptional(parseRecord(Text));
  if (!Read)
    return;
  for (const RecordedKernel &K : Read->kernels())
    (void)(instantiationKey(K.Name) + shortKernelName(K.Name));
  std::string Printed;
  raw_string_ostream Out(Printed);
  printRecord(*Read, Out);
  const std::optional<Record> Again = expectedToOptional(parseRecord(Printed));
  if (!Again || Again->digest() != Read->digest())
    report_fatal_error("a record does not read back as it was written");
}

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  if (!Size)
    return 0;
  const StringRef Text(Data + 1, Size - 1);
  switch (*Data & 7) {
  case 0:
    nvccFlags(Text);
    break;
  case 1:
    summarizePtx(Text);
    break;
  case 2:
    baseline(Text);
    break;
  case 4:
    launchRecord(Text);
    break;
  case 5:
    consumeError(parseCubin(Text.str()).takeError());
    break;
  default:
    consumeError(parseProfile(Text).takeError());
  }
  return 0;
}
