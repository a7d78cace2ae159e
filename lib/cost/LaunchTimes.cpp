#include "cost/LaunchTimes.h"

namespace warplint {

/// The heaviest stand for all.
constexpr size_t MaxWeighedLaunches = 4;

Estimator &LaunchTimes::estimatorFor(const Configuration &Config) {
  return Estimators.try_emplace(Config.From, Model, Config, On).first->second;
}

static double remainingIn(Estimator &In,
                          llvm::ArrayRef<const Remedy *> Changes) {
  const double Modelled = In.time(Changes).Total / In.time().Total;
  const double Measured = In.Config.From->Nanoseconds;
  // No edit makes a kernel quicker than its launch.
  return Measured > 0
             ? std::max(Modelled, std::min(In.On.Does.LaunchNs / Measured, 1.0))
             : Modelled;
}

double LaunchTimes::remaining(Estimator &In,
                              llvm::ArrayRef<const Remedy *> Changes) {
  if (Changes.empty())
    return 1;
  if (!In.Config.From->isRecorded())
    return remainingIn(In, Changes);
  double All = 0, Left = 0;
  for (const auto &[Rank, Config] : llvm::enumerate(configurations(Model)))
    if (Config.From->isRecorded() &&
        (Rank < MaxWeighedLaunches || Config.From == In.Config.From)) {
      All += Config.From->Share;
      Left += Config.From->Share * remainingIn(estimatorFor(Config), Changes);
    }
  return Left / All;
}

} // namespace warplint
