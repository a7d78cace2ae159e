#include "tools/warplint/Commands.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace warplint;

static Expected<int> run(ArrayRef<const char *> Line) {
  Expected<Options> Given = parseOptions(Line);
  if (!Given)
    return Given.takeError();
  switch (Given->Command) {
  case Action::List:
    return runList();
  case Action::Explain:
    return runExplain(Given->Operand);
  case Action::Doctor:
    return runDoctor(*Given);
  case Action::Dump:
    return runDump(*Given);
  case Action::Compdb:
    return runCompdb(*Given);
  case Action::Record:
    return runRecord(*Given);
  case Action::Try:
    return runTry(*Given);
  case Action::Confirm:
  case Action::Lint:
    break;
  }
  return runLint(*Given);
}

int main(int Count, const char **Words) {
  Expected<int> Status = run(ArrayRef(Words, Count));
  outs().flush();
  // LLVM would end with status 1, which means findings.
  if (const std::error_code Failure = outs().error(); Failure && Status) {
    outs().clear_error();
    Status = createStringError("cannot write the output: " + Failure.message());
  }
  if (Status)
    return *Status;
  WithColor::error(errs(), "warplint")
      << printable(toString(Status.takeError())) << "\n";
  return Trouble;
}
