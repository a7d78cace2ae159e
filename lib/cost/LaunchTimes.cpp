#include "cost/LaunchTimes.h"

namespace warplint {

/// The heaviest stand for all.
constexpr size_t MaxWeighedLaunches = 4;

Estimator &LaunchTimes::estimatorFor(const Configuration &Config) {
  return Estimators.try_emplace(Config.From, Model, Config, On).first->second;
}

/// A kernel that is quicker than the model expects has less of the fault than
/// the model sees. Its edit is then still as slow as the model says.
static double remainingIn(Estimator &In,
                          llvm::ArrayRef<const Remedy *> Changes) {
  const double After = In.time(Changes).Total,
               Measured = In.Config.From->Nanoseconds;
  return std::max(After / In.time().Total,
                  Measured > 0 ? std::min(After / Measured, 1.0) : 0);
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
