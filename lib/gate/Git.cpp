#include "gate/Git.h"
#include "support/Programs.h"
#include "llvm/Support/Program.h"

using namespace llvm;

namespace warplint {

Expected<std::string> git(StringRef Folder, ArrayRef<StringRef> Words) {
  const ErrorOr<std::string> Program = sys::findProgramByName("git");
  if (!Program)
    return createStringError("git is not on PATH");
  Arguments Line = {"git",        "-C",
                    Folder.str(), "--no-optional-locks",
                    "-c",         "diff.autoRefreshIndex=false"};
  Line.insert(Line.end(), Words.begin(), Words.end());
  Expected<Finished> Done = runProgram(*Program, Line);
  if (!Done)
    return Done.takeError();
  if (!Done->Status)
    return std::move(Done->Output);
  return createStringError(Done->Errors.empty()
                               ? "'git " + Words.front() + "' found nothing"
                               : "git says: " +
                                     StringRef(Done->Errors).split('\n').first);
}

} // namespace warplint
