#include "engine/Working.h"
#include "cost/Traffic.h"
#include "model/Source.h"
#include "llvm/Support/FormatVariadic.h"

namespace warplint {

using llvm::formatv;

static void printRequest(const Stream &R, const Moved &M, Printer &Print,
                         llvm::raw_ostream &Out) {
  static constexpr std::array Kinds = {"loads", "stores", "atomics"};
  static constexpr std::array Spaces = {"local", "shared", "global",
                                        "constant"};
  Out << formatv("      {0:F2} {1} {2}", R.Count,
                 Spaces[static_cast<size_t>(R.To)],
                 Kinds[static_cast<size_t>(R.Kind)]);
  if (!R.Members.empty())
    Out << " at " << Print.place(innermostLocation(R.Members.front()->At));
  Out << formatv(": {0:F1} wavefronts each", R.Each.Wavefronts);
  if (R.To == Space::Global || R.To == Space::Local)
    Out << formatv(", {0:F0} sectors each; in all {1:F0} sectors of L2, {2:F0} "
                   "bytes of DRAM",
                   R.Each.Sectors, M.Sectors, M.DramBytes);
  Out << "\n";
}

void printWorking(Estimator &In, Printer &Print, llvm::raw_ostream &Out) {
  constexpr double Microsecond = 1000;
  const Workload &Counts = In.written();
  const Time T = In.time();
  Out << formatv(
      "  time on the {0}: {1:F1} us for {2:F0} blocks of {3:F0} threads, with "
      "{4:F0} warps resident\n",
      In.On.Name, T.Total / Microsecond, Counts.Blocks, Counts.Threads,
      T.Resident);
  for (const std::string &Assumed : In.assumptions())
    Out << "    assuming " << Assumed << "\n";

  std::vector<Mix> Work;
  Work.reserve(Counts.Nests.size());
  for (const Nest &N : Counts.Nests)
    Work.push_back(N.Work);
  for (const WideOperation &W : Counts.Wide)
    Work[W.In].add(mixOf(W.Does, true), W.Count);
  for (const Division &D : Counts.Divisions)
    Work[D.In].add(D.Takes, D.Count);
  const std::vector<Moved> Traffic =
      trafficOf(Counts, In.On, T.Resident / Counts.warps());
  for (const auto &[I, N, Own] : llvm::enumerate(Counts.Nests, Work)) {
    Out << (N.Source ? formatv("    each of {0:F0} trips at {1}", N.Trips,
                               Print.place(innermostLocation(N.Source->At)))
                           .str()
                     : "    outside loops")
        << formatv(
               ": {0:F1} instructions, of them {1:F1} FP64, {2:F1} special, "
               "{3:F1} conversions\n",
               Own.Issued, Own.Doubles, Own.Specials, Own.Conversions);
    for (const auto &[R, M] : llvm::zip(Counts.Streams, Traffic))
      if (R.In == I)
        printRequest(R, M, Print, Out);
  }
  for (const auto &[Unit, Needs] : llvm::enumerate(T.By))
    if (Needs > 0)
      Out << formatv("    {0,10:F1} us for {1}\n", Needs / Microsecond,
                     nameOf(static_cast<Time::Bound>(Unit)));
}

} // namespace warplint
