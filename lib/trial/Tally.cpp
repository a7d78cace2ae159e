#include "trial/Tally.h"
#include "record/KernelNames.h"
#include <cmath>

using namespace llvm;

namespace warplint {

/// A smaller gain may be noise.
constexpr double LeastMeasuredGain = 1.05;

void Attempt::add(const wire::Outcome &Found, LiveKernel::RowKey Row) {
  if (Found.Are == wire::Results::NotTried)
    return refuse(Found.Why);
  if (Found.Are > Are) {
    Are = Found.Are;
    Why = Found.Why;
  }
  if (Found.Warm.Before > 0)
    Timed.emplace_back(Row, Found);
}

void Attempt::refuse(std::string Reason) {
  if (Refusal.empty())
    Refusal = std::move(Reason);
}

/// With a warm L2 or a cold one, whichever is nearer to the program's own runs.
static wire::Times likeProgram(const wire::Outcome &Found, double Real) {
  auto Distance = [&](const wire::Times &T) {
    return std::abs(std::log(T.Before / Real));
  };
  return Real > 0 && Found.Cold.Before > 0 &&
                 Distance(Found.Cold) < Distance(Found.Warm)
             ? Found.Cold
             : Found.Warm;
}

/// Each trial counts by the time that launches like it took in the program.
static void measure(TriedEdit &Row, const Attempt &A, double AllNanoseconds) {
  const LiveKernel &K = *A.Kernel;
  double Launches = 0;
  for (const auto &[Key, Found] : A.Timed) {
    const auto Like = K.Rows.find(Key);
    const bool Ran = Like != K.Rows.end() && Like->second.Launches;
    const double Count = Ran ? Like->second.Launches : 1;
    const wire::Times Took =
        likeProgram(Found, Ran ? K.nanoseconds(Like->second) / Count : 0);
    Row.Took.Before += Count * Took.Before;
    Row.Took.After += Count * Took.After;
    Launches += Count;
  }
  if (A.Timed.empty())
    return;
  Row.Measured = Row.Took.Before / Row.Took.After;
  Row.Took = {Row.Took.Before / Launches, Row.Took.After / Launches};
  Row.SavedNanoseconds = K.nanoseconds() * (1 - 1 / Row.Measured);
  if (AllNanoseconds > 0)
    Row.SavedShare = Row.SavedNanoseconds / AllNanoseconds;
}

static TriedEdit rowFor(const Candidate &C) {
  TriedEdit Row;
  Row.Edit = C.Description;
  if (const Finding *F = C.For) {
    Row.Kernel = F->Kernel;
    Row.Check = F->Check;
    Row.Fingerprint = F->Fingerprint;
    Row.At = F->At;
    const Estimate &Pays = F->Advised.Pays;
    Row.Predicted = Pays.Alone > 0 ? Pays.Alone : Pays.Gain;
  }
  return Row;
}

std::vector<TriedEdit> tally(ArrayRef<Candidate> Edits,
                             const std::deque<Attempt> &Attempts,
                             const LiveKernels &Ran, StringRef Unreached) {
  std::vector<TriedEdit> Rows;
  const double AllNanoseconds = Ran.nanoseconds();
  for (const Candidate &C : Edits) {
    const size_t First = Rows.size();
    bool AnyUnchanged = false;
    for (const Attempt &A : Attempts) {
      if (A.Edit != &C)
        continue;
      if (A.ChangesNothing && A.Are == wire::Results::NotTried) {
        AnyUnchanged = true;
        continue;
      }
      TriedEdit &Row = Rows.emplace_back(rowFor(C));
      Row.Kernel = shortKernelName(A.Kernel->Name);
      if (!C.For && !A.Kernel->Sources.empty())
        Row.At = A.Kernel->Sources.front().Is->At;
      Row.Are = A.Are;
      Row.Why = A.Why;
      (A.Are == wire::Results::NotTried ? Row.Why : Row.Untried) = A.Refusal;
      measure(Row, A, AllNanoseconds);
    }
    if (Rows.size() == First)
      Rows.emplace_back(rowFor(C)).Why =
          AnyUnchanged
              ? "nvcc makes the same machine code for the kernels that ran"
              : Unreached;
  }
  auto Rank = [](const TriedEdit &R) {
    const bool Agrees =
        R.Are == wire::Results::Identical || R.Are == wire::Results::Close;
    return std::tuple(!Agrees, R.Are == wire::Results::NotTried,
                      -R.SavedNanoseconds, R.At, R.Kernel, R.Edit);
  };
  sort(Rows, [&](auto &A, auto &B) { return Rank(A) < Rank(B); });
  return Rows;
}

bool passedItsTrials(const Finding &F, ArrayRef<TriedEdit> Rows,
                     bool MayBeClose) {
  double Saved = 0, Best = 0;
  for (const TriedEdit &Row : Rows) {
    if (Row.Fingerprint != F.Fingerprint)
      continue;
    if (!Row.Untried.empty() ||
        (Row.Are != wire::Results::Identical &&
         !(MayBeClose && Row.Are == wire::Results::Close)))
      return false;
    Saved += Row.SavedNanoseconds;
    Best = std::max(Best, Row.Measured);
  }
  return Best >= LeastMeasuredGain && Saved >= 0;
}

} // namespace warplint
