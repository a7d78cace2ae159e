#include "report/Severity.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

std::string Severity::growthTo(const Severity &Now) const {
  if (Pedantic != Now.Pedantic)
    return Pedantic ? "it was pedantic" : "";
  for (const auto &[Name, Before] : Size)
    if (const auto It = Now.Size.find(Name);
        It != Now.Size.end() && It->second > Before)
      return formatv("its {0} went from {1:N} to {2:N}", Name, Before,
                     It->second);
  return "";
}

} // namespace warplint
