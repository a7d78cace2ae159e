#include "finding/Transfer.h"
#include "llvm/ADT/bit.h"

namespace warplint {
namespace {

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
  void field(Location &L) {
    if (Move)
      Move(L);
    (*this)(L.File, L.Line, L.Column);
  }
  void field(Note &N) { (*this)(N.At, N.Message); }
  void field(Edit &E) {
    (*this)(E.From, E.To, E.Begin, E.End, E.Text, E.Checksum);
  }
  void field(Fix &F) {
    (*this)(F.Description, F.Assumptions, F.Edits, F.Obstacle);
  }
  void field(Prediction &P) {
    (*this)(P.Offsets, P.Width, P.Actual, P.Ideal, P.Stores);
  }
  void field(Estimate::Unit &U) { (*this)(U.Name, U.Before, U.After); }
  void field(Estimate &E) {
    (*this)(E.Gain, E.Alone, E.Remaining, E.Remedy, E.Advice, E.Gpu,
            E.GpuMeasured, E.Total, E.Units, E.Assumptions, E.Needs);
  }
  void field(Finding &F) {
    (*this)(F.Check, F.At, F.Message, F.Kernel, F.Subject, F.Function, F.Cause,
            F.ShownBy, F.Pedantic, F.Hidden, F.Sites, F.Notes, F.Repair, F.Warp,
            F.Kernels, F.Filtered, F.Size, F.Tried, F.FormerFile,
            F.FormerFunction, F.FormerSubject, F.Minor, F.Pays, F.Parts,
            F.Decides, F.ShownIfPedantic, F.ExplainedBy, F.Runs.PerWarp,
            F.Runs.Warps);
  }
  void field(std::pair<std::string, int64_t> &P) { (*this)(P.first, P.second); }
  void field(Figures &Size) {
    std::vector<std::pair<std::string, int64_t>> List(Size.begin(), Size.end());
    field(List);
    Size.insert(List.begin(), List.end());
  }
  void field(FileResult &F) {
    (*this)(F.File, F.Outcome, F.Kernels, F.KernelsSkipped, F.Gaps, F.Errors,
            F.FirstError, F.NvccErrors, F.Accesses, F.AccessesKnown,
            F.CallsWithoutBody, F.NotCompiled, F.KernelsUnmatched,
            F.TimedInDebugBuild, F.MissingHeaders);
  }
  void field(Offer &O) { (*this)(O.Symbol, O.Bytes, O.Callees); }
  void field(Links &L) {
    (*this)(L.Launches, L.Functions, L.WantedLaunches, L.WantedFunctions);
  }
  void field(Report &R) {
    (*this)(R.Findings, R.Files, R.UnusedTemplates, R.UsedTemplates,
            R.TriedTemplates, R.DroppedKernels, R.KeptKernels, R.Linked,
            R.Latent, R.Analysed);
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
