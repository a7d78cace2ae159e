#include "finding/Transfer.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/bit.h"

namespace warplint {
namespace {

using SharedEdits = decltype(Fix::Edits);

/// Visits every field in one order, to write it or to read it.
template <bool Reading> class Archive {
public:
  std::string Written;
  llvm::StringRef Unread;
  bool Damaged = false;
  llvm::function_ref<void(Location &)> Move;

  template <typename... Fields> void operator()(Fields &...Each) {
    (field(Each), ...);
  }

private:
// The binding fails to compile unless it names every member.
#define RECORD(Type, ...)                                                      \
  void field(Type &Record) {                                                   \
    auto &[__VA_ARGS__] = Record;                                              \
    (*this)(__VA_ARGS__);                                                      \
  }

  RECORD(Note, At, Message)
  RECORD(Edit, From, To, Begin, End, Text, Checksum)
  RECORD(Fix, Description, Assumptions, Edits, Obstacle, OfKernel)
  RECORD(Prediction, Offsets, Width, Actual, Ideal, Stores)
  RECORD(Exposure, PerWarp, Warps)
  RECORD(Estimate::Bound, Name, Before, After)
  RECORD(Estimate, Gain, IfSmall, OfPlan, PlanEdits, Missing, Alone, Remaining,
         Saves, Recorded, Needs, Gpu, GpuMeasured, OfHostLoop, Total, Bounds,
         Assumptions)
  RECORD(Suggestion, Remedy, Advice, Pays)
  RECORD(Grounds, Does, Doubt, Minor, BelowOption, Common, DoubleOnly,
         DoubtOfSome, ExplainedBy, MootAfter)
  RECORD(Policy, MinGain, ShowsPedantic, TurnedOff)
  RECORD(Instantiation, Name, Having, All)
  RECORD(EditKey, Function, At, Remedy)
  RECORD(Measurement, Is, Text, Ratio, Waste, Launches, KernelNs, SavedNs)
  RECORD(Usage, Name, Launches, Nanoseconds, Share, Saves)
  RECORD(RecordMatch, Is, Entries)
  RECORD(RecordedUse, Took, Is, At, Bound)
  RECORD(wire::Times, Before, After)
  RECORD(TriedEdit, Kernel, Edit, Check, Fingerprint, At, Predicted, Measured,
         Took, SavedNanoseconds, SavedShare, Are, Why, Untried, Applied)
  RECORD(wire::Integer, Parameter, Offset, Bytes, Signed)
  RECORD(wire::Pointer, Name, Parameter, Offset, Written, Holds)
  RECORD(Signature, Name, At, Parameters, Written, Integers, IntegerNames,
         Pointers, StoresIndirectly, Functions, Obstacle)
  RECORD(Term, Name, Number, Operands)
  RECORD(Passed<Term>, Parameter, Offset, Value)
  RECORD(LaunchFormula, Kernel, Sides, Arguments)
  RECORD(Outline, Unit, Kernels, Launches, HostCode)
  RECORD(CostlyLine, At, Kernel, Measured)
  RECORD(Finding, Check, Subject, Cause, Function, Kernel, KernelAt, Kernels,
         Instance, At, Problem, Facts, Guesses, Tried, Sites, Size, Runs, Warp,
         ShownBy, Basis, InRecord, Advised, OtherLayout, Repair, AlsoSuit,
         Joins, Parts, Wanted, Filtered, Fingerprint, Remarks, Measured)
  RECORD(FileResult, File, Outcome, Kernels, KernelsSkipped, Gaps, NotSearched,
         MissingHeaders, Inferred, Ninja, Accesses, AccessesKnown,
         CallsWithoutBody, Errors, FirstError, NvccErrors, NotCompiled,
         KernelsUnmatched, TimedInDebugBuild, UsesHip)
  RECORD(Offer, Symbol, Bytes, Callees)
  RECORD(Links, Launches, Functions, WantedLaunches, WantedFunctions)
  RECORD(Report, Findings, Files, Analysed, UnusedTemplates, UsedTemplates,
         TriedTemplates, DroppedKernels, KeptKernels, NotLinted, Linked, Models,
         Unexplained, Recorded, Outlines, Trials)
#undef RECORD

  void field(Location &Place) {
    if (Move)
      Move(Place);
    auto &[File, Line, Column] = Place;
    (*this)(File, Line, Column);
  }

  void field(std::pair<std::string, int64_t> &P) { (*this)(P.first, P.second); }
  void field(Figures &Size) {
    std::vector<std::pair<std::string, int64_t>> List(Size.begin(), Size.end());
    field(List);
    Size.insert(List.begin(), List.end());
  }

  /// A list that findings share is sent once, and after that by its number.
  void field(SharedEdits &Edits) {
    size_t Number =
        Numbers.try_emplace(Edits.get(), Lists.size()).first->second;
    field(Number);
    if (Number == Lists.size()) {
      std::vector<Edit> List = Edits ? *Edits : std::vector<Edit>();
      field(List);
      Lists.push_back(Reading ? std::make_shared<std::vector<Edit>>(List)
                              : Edits);
    }
    Damaged |= Number >= Lists.size();
    Edits = Damaged ? nullptr : Lists[Number];
  }

  template <typename Item> void field(std::optional<Item> &Maybe) {
    if (length(Maybe.has_value()))
      field(Maybe ? *Maybe : Maybe.emplace());
  }

  template <typename Number> void field(Number &N) {
    auto Plain = static_cast<uint64_t>(N);
    if constexpr (Reading)
      Damaged |= Unread.consumeInteger(10, Plain) || !Unread.consume_front(" ");
    else
      Written += std::to_string(Plain) + " ";
    N = static_cast<Number>(Plain);
  }

  void field(double &Real) {
    auto Bits = llvm::bit_cast<uint64_t>(Real);
    field(Bits);
    Real = llvm::bit_cast<double>(Bits);
  }

  size_t length(size_t Size) {
    field(Size);
    Damaged |= Reading && Size > Unread.size();
    return Damaged ? 0 : Size;
  }

  void field(std::string &Text) {
    const size_t Size = length(Text.size());
    if constexpr (Reading) {
      Text = Unread.take_front(Size);
      Unread = Unread.drop_front(Size);
    } else {
      Written += Text;
    }
  }

  template <typename Item> void field(std::vector<Item> &List) {
    List.resize(length(List.size()));
    for (Item &Each : List)
      field(Each);
  }

  std::vector<SharedEdits> Lists = {nullptr};
  llvm::DenseMap<const void *, size_t> Numbers = {{nullptr, 0}};
};

} // namespace

std::string pack(Report Packed) {
  Archive<false> Out;
  Out(Packed);
  return std::move(Out.Written);
}

void relocate(Report &R, llvm::function_ref<void(Location &)> Move) {
  Archive<false> Visitor;
  Visitor.Move = Move;
  Visitor(R);
}

std::optional<Report> unpack(llvm::StringRef Bytes) {
  Archive<true> In;
  In.Unread = Bytes;
  Report Result;
  In(Result);
  return In.Damaged ? std::nullopt : std::optional(std::move(Result));
}

} // namespace warplint
