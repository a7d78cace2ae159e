#include "prove/Arrivals.h"

namespace warplint {

void Arrivals::separate(bool WholeBlock) {
  Latest += WholeBlock;
  for (Time &T : Times)
    if (WholeBlock)
      T.Block = Latest;
    else
      ++T.Warp;
}

void Arrivals::loseCount(bool WholeBlock) {
  separate(WholeBlock);
  CountIsLost |= WholeBlock;
  llvm::fill(Awaited, Absence());
  if (WholeBlock)
    llvm::fill(Missed, Absence());
}

void Arrivals::report(const Absence &Was, int64_t Absent, const Sync &Later,
                      const Threads &By) {
  if (!Was.From || !Found.empty())
    return;
  Divergence &D = Found.emplace_back();
  D.In = Values.Setup;
  D.Rests = (Was.Rests | By.Rests).Level;
  D.Skipped = Was.From;
  D.Present = Was.Present;
  D.Absent = Absent;
  D.Later = &Later;
}

void Arrivals::arriveInBlock(const Sync &S, const Threads &By) {
  const bool IsOpen = By.has(Reach::Maybe) || By.has(Reach::Unknown);
  if (IsOpen || CountIsLost) {
    loseCount(true);
    CountIsLost = IsOpen;
    return;
  }
  const int64_t Count = Values.Setup.threads();
  int64_t Ahead = -1;
  for (int64_t T = 0; T < Count; ++T)
    if (By.Come[T] == Reach::Yes &&
        (Ahead < 0 || Times[T].Block > Times[Ahead].Block))
      Ahead = T;
  const uint32_t Passed = Times[Ahead].Block;
  for (int64_t T = 0; T < Count; ++T) {
    if (By.Come[T] == Reach::No) {
      if (!Missed[T].From)
        Missed[T] = {&S, Ahead, By.Rests};
      continue;
    }
    if (Times[T].Block < Passed)
      report(Missed[T], T, S, By);
    report(std::exchange(Awaited[T], {}), T, S, By);
    Times[T] = {Passed + 1, 0};
    if (Passed >= Latest || !Found.empty())
      Missed[T] = {};
  }
  Latest = std::max(Latest, Passed + 1);
}

void Arrivals::arriveInWarp(const Sync &S, const Threads &By, int64_t First,
                            const BlockValue *Mask) {
  const int64_t End =
      std::min<int64_t>(First + WarpSize, Values.Setup.threads());
  uint32_t Passed = 0;
  int64_t Present = -1;
  bool IsOpen = !Mask;
  for (int64_t T = End; T-- > First;)
    if (By.Come[T] != Reach::No) {
      Passed = std::max(Passed, Times[T].Warp);
      IsOpen |= By.Come[T] != Reach::Yes;
      Present = T;
    }
  if (Present < 0)
    return;
  // Lanes may meet at different instructions, as in the arms of an `if`.
  const bool Answers = Awaited[Present].From;
  const int64_t Named = IsOpen || Answers ? 0 : Mask->Number[Present];
  for (int64_t T = First; T < End; ++T)
    if (By.Come[T] != Reach::No) {
      Times[T].Warp = Passed + 1;
      Awaited[T] = {};
    } else if (Named >> (T - First) & 1) {
      Awaited[T] = {&S, Present, By.Rests};
    }
}

void Arrivals::arrive(const Sync &S, const Threads &By) {
  Values.Work += 2 * Values.Setup.threads();
  if (S.Kind == SyncKind::Block) {
    arriveInBlock(S, By);
    if (Values.Plan.needs(S.Result))
      Values.define(S.Result).setUnknown(Values.newSymbol(), Origin::Input);
    return;
  }
  // A bound on a warp's lanes is often a multiple of its size, unseen.
  const BlockValue *Mask =
      S.Mask && !By.Come.isUniform() && By.Rests.Level != Trust::Size
          ? &Values.evaluate(S.Mask)
          : nullptr;
  for (int64_t First = 0; First < Values.Setup.threads(); First += WarpSize)
    arriveInWarp(S, By, First, Mask && Mask->isKnown() ? Mask : nullptr);
}

} // namespace warplint
