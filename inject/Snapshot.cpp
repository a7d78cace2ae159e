#include "inject/Snapshot.h"
#include <algorithm>

namespace warplint::inject {

constexpr Address PageBytes = 256 << 10;

static void addPages(const Region &R, Spans &Pages) {
  for (Address At = R.Begin; At < R.End; At += PageBytes)
    Pages.push_back({At, 0, std::min(PageBytes, R.End - At)});
}

const Region *regionAt(const std::vector<Region> &Regions, Address At) {
  const auto It =
      std::partition_point(Regions.begin(), Regions.end(),
                           [&](const Region &R) { return R.End <= At; });
  return It != Regions.end() && It->Begin <= At ? &*It : nullptr;
}

void requireSafeReach(const std::vector<Region> &Regions,
                      const std::vector<Address> &Roots, Workbench &Bench) {
  if (std::none_of(Regions.begin(), Regions.end(),
                   [](const Region &R) { return R.Unsafe; }))
    return;
  std::vector<char> Reached(Regions.size()), Searched(Regions.size());
  for (const Address Root : Roots)
    if (const Region *R = regionAt(Regions, Root))
      Reached[R - Regions.data()] = true;
  while (true) {
    Spans Pages;
    for (size_t I = 0; I < Regions.size(); ++I) {
      if (!Reached[I] || std::exchange(Searched[I], true))
        continue;
      if (Regions[I].Unsafe)
        throw Refusal{std::string("the kernel can reach ") + Regions[I].Unsafe};
      addPages(Regions[I], Pages);
    }
    if (Pages.empty())
      return;
    Reached = Bench.pointedInto(Pages, Regions);
  }
}

Snapshot::Snapshot(const std::vector<Region> &Regions, Workbench &Bench)
    : Bench(Bench), Staging(Bench.reserve(PageBytes + ChunkBytes)) {
  for (const Region &R : Regions)
    if (!R.Unsafe)
      addPages(R, Saved);
  for (Span &Page : Saved)
    Page.Second = Bench.reserve(Page.Bytes, Page.First);
  Bench.save(Saved);
  Expected = Saved;
  // Its tables are then in place, so that restoring cannot run out of memory.
  if (!isRestored())
    throw Refusal{
        "the GPU's memory changes while no kernel of the program runs"};
}

bool Snapshot::keepResult() {
  const std::vector<char> Differs = Bench.differing(Saved);
  Spans Kept;
  for (size_t I = 0; I < Saved.size(); ++I)
    if (Differs[I]) {
      Expected[I].Second = Bench.reserve(Saved[I].Bytes, Saved[I].First);
      Kept.push_back(Expected[I]);
      Changed.push_back(Saved[I]);
    }
  Bench.save(Kept);
  return !Kept.empty();
}

Difference Snapshot::difference(const std::vector<Buffer> &Buffers,
                                double Enough) {
  const std::vector<char> Differs = Bench.differing(Expected);
  Difference Result;
  for (size_t I = 0; I < Saved.size() && Result.ErrorIfCancelled <= Enough;
       ++I) {
    const auto [Page, Copy, Bytes] = Saved[I];
    if (!Differs[I])
      continue;
    // The driver copies neither an allocation's padding, nor across two.
    const Address Staged = Staging + Page % ChunkBytes;
    Bench.save({{Page, Staged, Bytes}});
    Result.add({Page, Bench.read(Copy, Bytes),
                Bench.read(Expected[I].Second, Bytes),
                Bench.read(Staged, Bytes)},
               Buffers);
  }
  return Result;
}

void Snapshot::restore() { Bench.restore(Saved); }

void Snapshot::restoreResult() { Bench.restore(Changed); }

bool Snapshot::isRestored() {
  const std::vector<char> Differs = Bench.differing(Saved);
  return std::count(Differs.begin(), Differs.end(), 1) == 0;
}

} // namespace warplint::inject
