#include "gate/Severity.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {

constexpr double MaxGainGrowth = 1.5;
/// Counts are estimates, and an edit beside a finding moves them a little.
constexpr double MaxRunsGrowth = 1.25;

bool Severity::describes(const Finding &Now) const {
  return !Masked && Pedantic == isPedantic(Now) && Size == Now.Size &&
         (Gain == 0 || Gain == Now.gain());
}

std::string Severity::ownGrowthTo(const Finding &Now) const {
  for (const auto &[Name, Before] : Size)
    if (const auto It = Now.Size.find(Name);
        It != Now.Size.end() && It->second > Before)
      return formatv("its {0} went from {1:N} to {2:N}", Name, Before,
                     It->second);
  return "";
}

bool Severity::runsMoreIn(const Finding &Now) const {
  const Exposure &Later = Now.Runs;
  auto Count = [&](const Exposure &E) {
    return static_cast<double>(E.PerWarp) *
           static_cast<double>(Runs.Warps && Later.Warps ? E.Warps : 1);
  };
  return Runs.PerWarp && Count(Later) > Count(Runs) * MaxRunsGrowth;
}

std::string Severity::growthTo(const Finding &Now) const {
  const bool Unmasked = Gain > 0 && Now.gain() > Gain &&
                        ownGrowthTo(Now).empty() && !runsMoreIn(Now);
  if (Masked || Pedantic != isPedantic(Now))
    return Pedantic && !Unmasked ? "it was pedantic" : "";
  if (std::string Growth = ownGrowthTo(Now); !Growth.empty())
    return Growth;
  if (Gain > 0 && Now.gain() >= Gain * MaxGainGrowth && !Unmasked)
    return formatv("it runs more often, and the gain of its fix went from "
                   "{0:F1}x to {1:F1}x",
                   Gain, Now.gain());
  return "";
}

} // namespace warplint
