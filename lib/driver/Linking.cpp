#include "driver/Linking.h"
#include "engine/Coverage.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"
#include <set>

using namespace llvm;

namespace warplint {

namespace {

/// The units that define a symbol, and what each offers for it, if anything.
using Definers = StringMap<SmallVector<std::pair<size_t, const Offer *>, 1>>;

/// Those of \p Symbol whose folder is nearest to \p User's.
auto nearest(const Definers &All, StringRef Symbol, const Job &User,
             ArrayRef<Job> Jobs) {
  auto Shared = [&](const auto &Definer) {
    const StringRef File = Jobs[Definer.first].File;
    return File.take_front(mismatch(File, User.File).first - File.begin())
        .count('/');
  };
  auto Found = All.lookup(Symbol);
  size_t Most = 0;
  for (const auto &Definer : Found)
    Most = std::max(Most, Shared(Definer));
  erase_if(Found, [&](const auto &Definer) { return Shared(Definer) < Most; });
  return Found;
}

} // namespace

std::string Imports::text() const {
  std::string Text = TriesAll ? "all\n" : "";
  for (const Offer &O : concat<const Offer>(Launches, Functions))
    Text += O.Symbol + "\n" + std::to_string(O.Bytes.size()) + "\n" + O.Bytes;
  for (const Location &At : Templates)
    Text += formatv("{0}:{1}:{2}\n", At.File, At.Line, At.Column);
  return Text;
}

static void linkTemplates(ArrayRef<Job> Jobs, ArrayRef<Report> Reports,
                          MutableArrayRef<Imports> Result) {
  std::set<Location> Settled;
  for (const auto &[Unit, R] : zip(Jobs, Reports)) {
    Settled.insert(R.UsedTemplates.begin(), R.UsedTemplates.end());
    for (const Location &At : R.UnusedTemplates)
      if (At.File == Unit.File)
        Settled.insert(At);
  }
  for (const auto &[Unit, R, Told] : zip(Jobs, Reports, Result))
    for (const Location &At : R.UnusedTemplates)
      if (Unit.AmongAll &&
          (Unit.OnlyFor.empty() || is_contained(Unit.OnlyFor, At.File)) &&
          Settled.insert(At).second)
        Told.Templates.push_back(At);
}

std::vector<Imports> link(ArrayRef<Job> Jobs, ArrayRef<Report> Reports) {
  Definers Kernels, Functions;
  for (const auto &[I, R] : enumerate(Reports)) {
    for (const std::string &Symbol : R.Linked.WantedLaunches)
      Kernels[Symbol].emplace_back(I, nullptr);
    for (const Offer &O : R.Linked.Functions)
      Functions[O.Symbol].emplace_back(I, &O);
  }
  auto InOneFile = [&](const auto &Found) {
    return all_equal(map_range(Found, [&](const auto &Definer) {
      return StringRef(Jobs[Definer.first].File);
    }));
  };

  std::vector<Imports> Result(Jobs.size());
  for (const auto &[Unit, R, Told] : zip(Jobs, Reports, Result)) {
    for (const Offer &O : R.Linked.Launches)
      if (const auto Found = nearest(Kernels, O.Symbol, Unit, Jobs);
          InOneFile(Found) || StringRef(O.Symbol).starts_with(HeaderSymbolMark))
        for (const auto &Definer : Found)
          Result[Definer.first].Launches.push_back(O);
    SetVector<StringRef> Wanted(R.Linked.WantedFunctions.begin(),
                                R.Linked.WantedFunctions.end());
    for (size_t I = 0; I < Wanted.size(); ++I)
      if (const auto Found = nearest(Functions, Wanted[I], Unit, Jobs);
          !Found.empty() && InOneFile(Found))
        Wanted.insert_range(
            Told.Functions.emplace_back(*Found.front().second).Callees);
  }
  linkTemplates(Jobs, Reports, Result);
  return Result;
}

} // namespace warplint
