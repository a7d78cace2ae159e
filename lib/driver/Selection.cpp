#include "driver/Selection.h"
#include "target/Gain.h"

using namespace llvm;

namespace warplint {

static void setTier(Finding &F, const RunOptions &Given,
                    ArrayRef<StringRef> TurnedOff) {
  const bool Was = F.Pedantic;
  const std::optional<double> Bar = Given.MinGain;
  if (F.Decides != Tier::Fixed && Bar)
    F.Pedantic =
        F.Pays.Gain < *Bar || (F.Decides == Tier::GainAndThresholds && F.Minor);
  // The user will not hear of the other fix that its gain needs.
  if (F.Decides == Tier::Gain && any_of(F.Pays.Needs, [&](StringRef Check) {
        return is_contained(TurnedOff, Check);
      }))
    F.Pedantic |= F.Pays.Alone < Bar.value_or(DefaultMinGain);
  F.Hidden = F.Pedantic && !F.ShownIfPedantic && !Given.Pedantic;

  const std::string Verdict = gainPhrase(F.Pays.Gain) + " with the fix";
  if (const size_t At = F.Message.rfind(Verdict);
      Was != F.Pedantic && At != std::string::npos) {
    const size_t Start = F.Message.rfind('(', At) + 1;
    F.Message.replace(Start, At - Start, F.Pedantic ? "pedantic: " : "");
  }
  for (Finding &Part : F.Parts)
    setTier(Part, Given, TurnedOff);
}

void selectFindings(Report &R, const RunOptions &Given,
                    ArrayRef<StringRef> TurnedOff) {
  for (Finding &F : std::exchange(R.Findings, {})) {
    if (is_contained(TurnedOff, F.Check))
      continue;
    setTier(F, Given, TurnedOff);
    const bool Latent =
        !F.ExplainedBy.empty() && !is_contained(TurnedOff, F.ExplainedBy);
    F.Hidden |= Latent;
    (Latent ? R.Latent : R.Findings).push_back(std::move(F));
  }
}

} // namespace warplint
