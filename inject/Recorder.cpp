#include "inject/Recorder.h"
#include <algorithm>

namespace warplint::inject {

/// A kernel's first rows are exact. In later ones, sizes of the same power of
/// two count as the first of them.
constexpr size_t ExactRows = 16, MaxRows = 144;

constexpr double TracesPerSecond = 1000;
/// Long enough to see each launch of most programs' steps.
constexpr double Burst = 2000, MaxBudget = 2 * Burst;
constexpr uint64_t LeastTraces = 2;

static int64_t magnitude(int64_t N) {
  return N == INT64_MIN || N == 0 ? N
         : N < 0                  ? -magnitude(-N)
                                  : 64 - __builtin_clzll(N);
}

const Recorder::Batch &Recorder::rowFor(const Kernel &Of, const Launch &L) {
  constexpr size_t ExactWords = 4;
  const auto &[Grid, Block, SharedBytes] = L.Config.Size;
  const std::lock_guard Held(Lock);
  Words = {0,       Block[0], Block[1], Block[2],
           Grid[0], Grid[1],  Grid[2],  SharedBytes};
  for (const wire::Integer &Which : Of.Plan.Integers)
    Words.push_back(L.integer(Of, Which).value_or(INT64_MIN));

  if (ByKernel.size() <= Of.Is.Number)
    ByKernel.resize(Of.Is.Number + 1);
  std::map<Key, Batch> &Rows = ByKernel[Of.Is.Number];
  auto It = Rows.find(Words);
  if (It == Rows.end() && Rows.size() >= ExactRows) {
    Words.front() = 1;
    std::transform(Words.begin() + ExactWords, Words.end(),
                   Words.begin() + ExactWords, magnitude);
    It = Rows.size() < MaxRows ? Rows.find(Words)
                               : std::prev(Rows.upper_bound(Words));
  }
  if (It != Rows.end())
    return It->second;

  Row &New = All.emplace_back();
  New.Of = &Of;
  New.Is.Number = All.size() - 1;
  New.Is.Kernel = Of.Is.Number;
  New.Is.Size = L.Config.Size;
  for (const wire::Integer &Which : Of.Plan.Integers)
    New.Is.Integers.push_back(L.integer(Of, Which));
  return Rows[Words] = std::make_shared<std::vector<Row *>>(1, &New);
}

bool Recorder::shouldTrace(const std::vector<Row *> &Rows) {
  const auto Now = std::chrono::steady_clock::now();
  const std::chrono::duration<double> Passed = Now - std::exchange(Topped, Now);
  Budget = std::min(Budget + Passed.count() * TracesPerSecond, MaxBudget);
  if (Budget < (Tracing ? 0 : Burst) &&
      std::all_of(
          Rows.begin(), Rows.end(),
          [](const Row *R) { return R->Traced >= LeastTraces; }))
    return false;
  Budget -= static_cast<double>(Rows.size());
  return true;
}

void Recorder::markChanged(Row &R) {
  if (!std::exchange(R.Changed, true))
    Unsent.push_back(&R);
}

void Recorder::launched(const Batch &Rows, uint32_t Correlation) {
  bool Trace = false, IsFirst = false;
  {
    const std::lock_guard Held(Lock);
    Trace = shouldTrace(*Rows);
    for (Row *R : *Rows) {
      IsFirst |= ++R->Is.Launches == 1;
      R->Traced += Trace;
      markChanged(*R);
    }
    if (Trace)
      ByCorrelation[Correlation] = {Rows, Rows->size()};
  }
  setTracing(Trace);
  // A process may leave by _exit at any time.
  if (IsFirst)
    flush();
}

Recorder::Repeat &Recorder::slotOf(const Launch &L) {
  constexpr uint64_t GoldenRatio = 0x9E3779B97F4A7C15;
  const auto &[Grid, Block, SharedBytes] = L.Config.Size;
  auto Hash = reinterpret_cast<uint64_t>(L.Function);
  for (const uint32_t Word : {Grid[0], Grid[1], Grid[2], Block[0], SharedBytes})
    Hash = (Hash + Word) * GoldenRatio;
  return Repeats[Hash >> (64 - RepeatBits)];
}

const Recorder::Batch *Recorder::repeated(const Launch &L) {
  // The others look whether the next burst is due.
  constexpr unsigned CallsPerLook = 64;
  const std::lock_guard Held(Lock);
  Repeat &Seen = slotOf(L);
  if (Tracing || ++RepeatCalls % CallsPerLook == 0 || !Seen.Rows ||
      Seen.Function != L.Function || Seen.Size.key() != L.Config.Size.key())
    return nullptr;
  ++Seen.Launches;
  return Seen.Rows;
}

void Recorder::addToRow(Repeat &Seen) {
  if (!Seen.Launches)
    return;
  Row &R = *(*Seen.Rows)->front();
  R.Is.Launches += std::exchange(Seen.Launches, 0);
  markChanged(R);
}

void Recorder::expectRepeats(const Launch &L, const Batch &Rows) {
  const std::lock_guard Held(Lock);
  // Arguments would have to be read.
  if (const Row &R = *Rows->front();
      R.Traced < LeastTraces || !R.Of->Plan.Integers.empty())
    return;
  Repeat &Seen = slotOf(L);
  addToRow(Seen);
  Seen = {L.Function, L.Config.Size, &Rows};
}

void Recorder::forgetHandles() {
  const std::lock_guard Held(Lock);
  for (Repeat &Seen : Repeats) {
    addToRow(Seen);
    Seen = {};
  }
}

void Recorder::withdraw(const Batch &Rows, uint32_t Correlation) {
  std::unique_lock Held(Lock);
  const size_t WasTraced = ByCorrelation.erase(Correlation);
  for (Row *R : *Rows) {
    --R->Is.Launches;
    R->Traced -= WasTraced;
    markChanged(*R);
  }
  Held.unlock();
  flush();
}

void Recorder::timed(const cupti::KernelActivity &Run) {
  const std::lock_guard Held(Lock);
  const auto It = ByCorrelation.find(Run.Correlation);
  if (It == ByCorrelation.end() || !Run.Start || Run.End < Run.Start)
    return;
  // Of a graph's nodes that look alike, each gets its share of their times.
  const std::vector<Row *> &Rows = *It->second.Rows;
  auto Fit = [&](const Row *R) {
    const bool Named = Run.Symbol && R->Of->Is.Symbol == Run.Symbol;
    return std::tuple(Named, Named && R->Is.Size.Grid == Run.Grid,
                      Named && R->Is.Size.Block == Run.Block,
                      -static_cast<double>(R->Is.Timed) /
                          static_cast<double>(R->Traced));
  };
  Row &Best = **std::max_element(Rows.begin(), Rows.end(), [&](Row *A, Row *B) {
    return Fit(A) < Fit(B);
  });
  if (Rows.size() > 1 && !std::get<0>(Fit(&Best)))
    return;
  ++Best.Is.Timed;
  Best.Is.Nanoseconds += Run.End - Run.Start;
  markChanged(Best);
  if (!--It->second.Left)
    ByCorrelation.erase(It);
}

// CUPTI may hand over a buffer from within these calls, so Lock is not held.
void Recorder::setTracing(bool On) {
  if (Tracing == On)
    return;
  const std::lock_guard Held(Switching);
  if (Tracing.exchange(On) != On)
    (On ? Api.ActivityEnable : Api.ActivityDisable)(cupti::ConcurrentKernel);
}

void Recorder::flush() {
  const std::lock_guard InOrder(Flushing);
  wire::Rows News;
  {
    const std::lock_guard Held(Lock);
    for (Repeat &Seen : Repeats)
      addToRow(Seen);
    for (Row *R : std::exchange(Unsent, {})) {
      R->Changed = false;
      News.Changed.push_back(R->Is);
    }
  }
  if (!News.Changed.empty())
    Command.tell(News);
}

} // namespace warplint::inject
