#include "confirm/Verdicts.h"
#include "confirm/Savings.h"
#include "target/Gpu.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;

namespace warplint {
namespace {

using Counter = Traffic Instruction::*;
using Code = std::vector<const Instruction *>;

Counter counterFor(const Finding &F) {
  return F.ShownBy == Evidence::Sectors       ? &Instruction::Global
         : F.ShownBy == Evidence::Wavefronts  ? &Instruction::Shared
         : F.ShownBy == Evidence::LocalMemory ? &Instruction::Local
                                              : nullptr;
}

bool isCostly(const Instruction &I, Counter Kind) {
  return Kind == &Instruction::Local ? I.Local.Actual > 0
                                     : (I.*Kind).ratio() >= MinStridedRatio;
}

bool isOn(const Instruction &I, const Location &At) {
  return I.Lines.count({At.File, At.Line});
}

bool isOnSite(const Instruction &I, const Finding &F) {
  return is_contained(F.Kernels, I.Kernel) &&
         any_of(F.Sites, [&](const Location &Site) { return isOn(I, Site); });
}

template <typename Test> Code those(const Code &All, Test Holds) {
  Code Result;
  copy_if(All, std::back_inserter(Result),
          [&](const Instruction *I) { return Holds(*I); });
  return Result;
}

/// Narrows \p All, unless that would leave nothing.
template <typename Test> void prefer(Code &All, Test Holds) {
  if (Code Fewer = those(All, Holds); !Fewer.empty())
    All = std::move(Fewer);
}

/// The worst ratio in \p Accesses, since a good access would dilute a bad one.
Measurement measure(const Code &Accesses, Counter Kind) {
  Measurement M{Verdict::Refuted, "", 0, 0};
  for (const Instruction *I : Accesses) {
    M.Ratio = std::max(*M.Ratio, (I->*Kind).ratio());
    if (isCostly(*I, Kind)) {
      M.Is = Verdict::Confirmed;
      M.Waste += (I->*Kind).waste();
    }
  }
  if (Kind == &Instruction::Local) {
    M.Ratio.reset();
    M.Text = formatv("{0:N} sectors of local memory were moved", M.Waste);
    return M;
  }
  M.Text = formatv("measured {0:F1}x the ideal {1}", *M.Ratio,
                   Kind == &Instruction::Shared ? "wavefronts" : "sectors");
  if (M.Waste)
    M.Text += formatv(", {0:N} too many", M.Waste);
  return M;
}

class Judge {
public:
  Judge(const Profile &P, std::vector<const Finding *> All)
      : All(std::move(All)), Times(P.Times) {
    for (const Instruction &I : P.Instructions)
      ByKernel[I.Kernel].push_back(&I);
  }

  /// The cost in any of its kernels confirms it, and their waste adds up.
  Measurement verdict(const Finding &F) {
    auto Weight = [](const Measurement &M) {
      return std::tuple(M.Is == Verdict::Confirmed,
                        M.Is == Verdict::NotMeasurable,
                        M.Is == Verdict::Refuted, M.Waste);
    };
    Measurement Worst = verdictIn(F.Kernel, F);
    uint64_t Waste = Worst.Waste;
    for (const std::string &Other : F.Kernels) {
      if (Other == F.Kernel)
        continue;
      Measurement M = verdictIn(Other, F);
      Waste += M.Waste;
      M.Text += " in '" + Other + "'";
      if (Weight(M) > Weight(Worst))
        Worst = std::move(M);
    }
    Worst.Waste = Waste;
    return Worst;
  }

  Measurement verdictIn(const std::string &Name, const Finding &F) {
    const Counter Kind = counterFor(F);
    const bool NeverRead =
        Kind == &Instruction::Local && F.Sites == std::vector{F.At};
    if (NeverRead || F.ShownBy == Evidence::None)
      return {
          Verdict::NotMeasurable, "counters cannot judge this finding", {}, 0};
    if (F.ShownBy == Evidence::Duration && Times.count(Name))
      return duration(Name, "");

    // Another program's kernel may have the same name. One that only calls
    // helpers may have no line in its own file.
    const Code &Kernel = ByKernel[Name];
    // The profile's own launches may be what has brought the finding up.
    if (Kernel.empty() && F.InRecord.Is == Presence::Ran)
      return {
          Verdict::NotMeasurable, "the profile has no counters of it", {}, 0};
    const Code Own =
        those(Kernel, [&](const auto &I) { return isOnSite(I, F); });
    if (Own.empty() && none_of(Kernel, [&](const Instruction *I) {
          return any_of(I->Lines, [&](const auto &Line) {
            return Line.first == F.At.File;
          });
        }))
      return {Verdict::NotRun,
              "the profile has no launch of '" + Name + "'",
              {},
              0};
    if (F.ShownBy == Evidence::Instructions)
      return share(Own, Kernel);
    if (F.ShownBy == Evidence::NarrowAccess &&
        none_of(Own, [](const Instruction *I) {
          return I->Global.Actual && I->Width <= 2;
        }))
      return {Verdict::Refuted,
              "no access of a byte or two ran on these lines",
              {},
              0};
    if (F.ShownBy == Evidence::NarrowAccess || F.ShownBy == Evidence::Duration)
      return duration(Name, F.ShownBy == Evidence::Duration
                                ? ""
                                : "its accesses are narrow, and ");
    return !Kind                         ? absence(Own)
           : Kind == &Instruction::Local ? localTraffic(Name, Own, Kernel)
                                         : requests(F, Own, Kind);
  }

  std::vector<CostlyLine> unexplained(Sources &Files) const {
    std::map<std::tuple<Location, std::string, size_t>, Code> Lines;
    const std::array<Counter, 3> Kinds = {
        &Instruction::Global, &Instruction::Shared, &Instruction::Local};
    for (const auto &[Kernel, Instructions] : ByKernel)
      for (const Instruction *I : Instructions)
        for (const auto &[Index, Kind] : enumerate(Kinds))
          if (!I->Lines.empty() && isCostly(*I, Kind) &&
              !isExplained(*I, Kind)) {
            // A helper, which holds the access itself, comes before its caller.
            Location At{I->Lines.begin()->first, I->Lines.begin()->second, 1};
            At.Column += Files.line(At).take_while(isSpace).size();
            Lines[{At, Kernel, Index}].push_back(I);
          }

    std::multimap<uint64_t, CostlyLine, std::greater<>> Ranked;
    for (const auto &[Key, Accesses] : Lines) {
      const auto &[At, Kernel, Index] = Key;
      const Measurement M = measure(Accesses, Kinds[Index]);
      Ranked.emplace(M.Waste, CostlyLine{At, Kernel, M});
    }
    const auto Values = make_second_range(Ranked);
    return {Values.begin(), Values.end()};
  }

private:
  bool isExplained(const Instruction &I, Counter Kind) const {
    // An array is also filled and read on lines that are not its cause.
    return any_of(All, [&](const Finding *F) {
      return counterFor(*F) == Kind &&
             (Kind == &Instruction::Local ? is_contained(F->Kernels, I.Kernel)
                                          : isOnSite(I, *F));
    });
  }

  /// Whether a finding other than \p F could be the cause of \p I.
  bool isContested(const Instruction &I, const Finding &F) const {
    return any_of(All, [&](const Finding *Other) {
      return counterFor(*Other) == counterFor(F) && isOnSite(I, *Other) &&
             std::tie(Other->At, Other->Subject) != std::tie(F.At, F.Subject);
    });
  }

  /// A launch that is over in a few microseconds has nothing to gain.
  Measurement duration(const std::string &Name, StringRef Lead) const {
    constexpr uint64_t LongNanoseconds = 10'000;
    const auto It = Times.find(Name);
    if (It == Times.end())
      return {Verdict::NotMeasurable, "the profile has no times", {}, 0};
    const uint64_t Mean = It->second.Nanoseconds / It->second.Launches;
    return {Mean >= LongNanoseconds ? Verdict::Confirmed : Verdict::Refuted,
            formatv("{0}a launch takes {1:F1} us", Lead, Mean / 1000.0),
            {},
            0};
  }

  static Measurement share(const Code &Own, const Code &Kernel) {
    constexpr double LargeShare = 0.25;
    auto Executed = [](const Code &Part) {
      return sum_of(map_range(Part, std::mem_fn(&Instruction::Executed)));
    };
    const double Share = static_cast<double>(Executed(Own)) /
                         std::max<uint64_t>(Executed(Kernel), 1);
    return {
        Share >= LargeShare ? Verdict::Confirmed : Verdict::Refuted,
        formatv("these lines run {0:P0} of the kernel's instructions", Share),
        {},
        0};
  }

  static Measurement absence(const Code &Own) {
    // ptxas may leave the test in front of a loop that it has deleted.
    const size_t Left = count_if(Own, [](const Instruction *I) {
      return I->Executed &&
             (I->Global.Actual || I->Shared.Actual || I->Local.Actual ||
              StringRef(I->Opcode).find_first_of("FD") == 0);
    });
    if (!Left)
      return {Verdict::Confirmed,
              "the kernel ran, and its machine code has none of this work",
              {},
              0};
    return {Verdict::Refuted,
            "instructions on these lines load or compute, and ran",
            {},
            0};
  }

  Measurement localTraffic(const std::string &Name, const Code &Own,
                           const Code &Kernel) const {
    const Measurement Whole = measure(Kernel, &Instruction::Local);
    if (!Whole.Waste)
      return {Verdict::Refuted, "the kernel moved no local memory", {}, 0};
    const bool Alone = count_if(All, [&](const Finding *Other) {
                         return is_contained(Other->Kernels, Name) &&
                                counterFor(*Other) == &Instruction::Local;
                       }) == 1;
    const Measurement Here = measure(Own, &Instruction::Local);
    if (Alone || Here.Waste)
      return Alone ? Whole : Here;
    return {Verdict::NotMeasurable,
            "the kernel moved local memory, but on other lines",
            {},
            0};
  }

  Measurement requests(const Finding &F, Code Own, Counter Kind) const {
    if (!Own.empty() && none_of(Own, std::mem_fn(&Instruction::Executed)))
      return {
          Verdict::NotRun, "the kernel ran, and these lines did not", {}, 0};
    Own = those(Own, [&](const Instruction &I) { return (I.*Kind).Ideal > 0; });
    if (Own.empty())
      return {Verdict::NotMeasurable,
              "the profile has no such access on these lines; it did not run, "
              "or the optimiser moved it",
              {},
              0};
    // A narrower access on the same line is to something else.
    prefer(Own, [&](const Instruction &I) { return I.Width >= F.Warp.Width; });
    // Where findings share a line, each takes its own call and direction.
    prefer(Own, [&](const Instruction &I) {
      return !isContested(I, F) ||
             (isOn(I, F.At) &&
              StringRef(I.Opcode).starts_with("ST") == F.Warp.Stores);
    });
    Measurement M = measure(Own, Kind);
    M.Text += formatv("; predicted {0:F1}x", F.Warp.ratio());
    return M;
  }

  std::vector<const Finding *> All;
  const std::map<std::string, KernelTime> &Times;
  std::map<std::string, Code> ByKernel;
};

} // namespace

void judge(Report &R, ArrayRef<Finding> Unshown, const Profile &P,
           Sources &Files) {
  std::vector<const Finding *> All;
  append_range(All, make_pointer_range(R.Findings));
  append_range(All, make_pointer_range(Unshown));
  Judge Counters(P, std::move(All));
  for (Finding &F : R.Findings) {
    F.Measured = Counters.verdict(F);
    addSaving(F, P);
  }
  R.Unexplained = Counters.unexplained(Files);
  sort(R.Findings, [](const Finding &A, const Finding &B) {
    return std::tie(B.Measured->SavedNs, A.Measured->Is, B.Measured->Waste,
                    A.At, A.Check, A.Subject) <
           std::tie(A.Measured->SavedNs, B.Measured->Is, A.Measured->Waste,
                    B.At, B.Check, B.Subject);
  });
}

} // namespace warplint
