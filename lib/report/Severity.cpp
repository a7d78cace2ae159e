#include "report/Severity.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

constexpr double MaxGainGrowth = 1.5;

bool Severity::describes(const Finding &Now) const {
  return Pedantic == isPedantic(Now) && Size == Now.Size &&
         (Gain == 0 || Gain == Now.Pays.Gain);
}

std::string Severity::growthTo(const Finding &Now) const {
  if (Pedantic != isPedantic(Now))
    return Pedantic ? "it was pedantic" : "";
  for (const auto &[Name, Before] : Size)
    if (const auto It = Now.Size.find(Name);
        It != Now.Size.end() && It->second > Before)
      return formatv("its {0} went from {1:N} to {2:N}", Name, Before,
                     It->second);
  if (Gain > 0 && Now.Pays.Gain >= Gain * MaxGainGrowth)
    return formatv("the gain of its fix went from {0:F1}x to {1:F1}x", Gain,
                   Now.Pays.Gain);
  return "";
}

} // namespace warplint
