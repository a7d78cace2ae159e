#include "target/Fitted.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/Process.h"

using namespace llvm;

namespace warplint {

static FittedConstants withTrialValues() {
  FittedConstants Result;
  const std::string Text = sys::Process::GetEnv(FittedVariable).value_or("");
  SmallVector<StringRef> Settings;
  SplitString(Text, Settings, ",");
  for (const StringRef Setting : Settings) {
    const auto [Key, Number] = Setting.split('=');
    double *Constant = StringSwitch<double *>(Key)
#define FITTED(Name, Value) .Case(#Name, &Result.Name)
#include "target/Fitted.def"
                           .Default(nullptr);
    if (!Constant || !to_float(Number, *Constant))
      reportFatalUsageError(FittedVariable + " cannot set '" + Setting + "'");
  }
  return Result;
}

const FittedConstants &fitted() {
  static const FittedConstants Constants = withTrialValues();
  return Constants;
}

} // namespace warplint
