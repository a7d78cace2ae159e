#include "output/LanePicture.h"
#include "target/Gpu.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <map>
#include <set>

using llvm::formatv;

namespace warplint {

constexpr int64_t Columns = SharedBanks, Pitch = 28, Box = 24;
constexpr int64_t LaneHeight = 20, MemoryTop = 72;

static std::string figure(const Prediction &P, int64_t Height,
                          const std::string &Memory, const std::string &Caption,
                          llvm::function_ref<int64_t(int64_t)> ColumnOf) {
  std::string Lanes;
  for (const auto &[Lane, Offset] : llvm::enumerate(P.Offsets)) {
    const int64_t X = Lane * Pitch;
    Lanes += formatv(
        R"(<rect class="{0}" x="{1}" width="{2}" height="{3}" rx="3"/><text x="{4}" y="14">{5}</text>)",
        Offset < 0 ? "idle" : "lane", X, Box, LaneHeight, X + Box / 2, Lane);
    if (Offset >= 0)
      Lanes +=
          formatv(R"(<line x1="{0}" y1="{1}" x2="{2}" y2="{3}"/>)", X + Box / 2,
                  LaneHeight, ColumnOf(Offset) * Pitch + Box / 2, MemoryTop);
  }
  return formatv(
      R"(<figure><svg role="img" aria-label="{0}" viewBox="0 0 {1} {2}">{3}{4}</svg><figcaption>{0}</figcaption></figure>)",
      Caption, Columns * Pitch, MemoryTop + Height + 2, Lanes, Memory);
}

static std::string sectorPicture(const Prediction &P) {
  constexpr int64_t Height = 32;
  std::map<int64_t, std::set<int64_t>> Used;
  for (const int64_t Offset : P.Offsets)
    for (unsigned Byte = 0; Offset >= 0 && Byte < P.Width; ++Byte)
      Used[(Offset + Byte) / SectorBytes].insert((Offset + Byte) % SectorBytes);

  std::string Memory;
  for (const auto &[Column, Sector] : llvm::enumerate(Used)) {
    Memory += formatv(
        R"(<rect class="wasted" x="{0}" y="{1}" width="{2}" height="{3}"/>)",
        Column * Pitch, MemoryTop, Box, Height);
    Memory += formatv(
        R"(<rect class="used" x="{0}" y="{1}" width="{2}" height="{3}"/>)",
        Column * Pitch, MemoryTop, Box, Sector.second.size());
  }
  return figure(
      P, Height, Memory,
      formatv("The lanes of one warp fetch {0} sectors of 32 bytes, and use "
              "the blue part of each. {1} would hold as much.",
              P.Actual, P.Ideal),
      [&](int64_t Offset) {
        return std::distance(Used.begin(), Used.find(Offset / SectorBytes));
      });
}

static std::string bankPicture(const Prediction &P) {
  constexpr int64_t Step = 4;
  std::map<int64_t, std::set<int64_t>> Queues;
  for (const int64_t Offset : P.Offsets)
    for (unsigned Byte = 0; Offset >= 0 && Byte < P.Width; ++Byte)
      Queues[(Offset + Byte) / BankBytes % Columns].insert((Offset + Byte) /
                                                           BankBytes);

  std::string Memory;
  int64_t Longest = 0;
  for (int64_t Bank = 0; Bank < Columns; ++Bank) {
    const int64_t Words = Queues[Bank].size();
    Longest = std::max(Longest, Words);
    for (int64_t Turn = 0; Turn < std::max<int64_t>(Words, 1); ++Turn)
      Memory += formatv(
          R"(<rect class="{0}" x="{1}" y="{2}" width="{3}" height="{4}"/>)",
          !Words           ? "idle"
          : Turn < P.Ideal ? "used"
                           : "wasted",
          Bank * Pitch, MemoryTop + Turn * Step, Box, Step - 1);
  }
  return figure(
      P, Longest * Step, Memory,
      formatv("The lanes of one warp, and the words that queue at each of the "
              "32 banks: {0} passes where {1} would do.",
              P.Actual, P.Ideal),
      [](int64_t Offset) { return Offset / BankBytes % Columns; });
}

std::string lanePicture(const Finding &F) {
  if (F.Warp.Offsets.empty())
    return "";
  return F.ShownBy == Evidence::Wavefronts ? bankPicture(F.Warp)
                                           : sectorPicture(F.Warp);
}

} // namespace warplint
