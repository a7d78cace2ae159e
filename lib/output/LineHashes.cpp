#include "output/LineHashes.h"
#include "finding/Sources.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;

namespace warplint {

// It must equal what GitHub's upload action computes: a polynomial over the 100
// UTF-16 units from the line's start, without blanks, and then how many lines
// so far have that value.
std::vector<std::string> lineHashes(StringRef Text) {
  constexpr size_t Window = 100;
  constexpr uint64_t Base = 37;
  constexpr UTF16 EndOfFile = 0xFFFF;
  SmallVector<UTF16, 0> Units, Kept;
  convertUTF8ToUTF16String(asUtf8(Text), Units);
  std::vector<size_t> Starts = {0};
  UTF16 Previous = 0;
  for (const UTF16 Unit : Units) {
    const bool AfterReturn = std::exchange(Previous, Unit) == '\r';
    if (Unit == ' ' || Unit == '\t' || (AfterReturn && Unit == '\n'))
      continue;
    Kept.push_back(Unit == '\r' ? '\n' : Unit);
    if (Kept.back() == '\n')
      Starts.push_back(Kept.size());
  }
  Kept.push_back(EndOfFile);
  Kept.append(Window, 0);

  std::map<uint64_t, unsigned> Seen;
  std::vector<std::string> Hashes;
  for (const size_t Start : Starts) {
    uint64_t Hash = 0;
    for (const UTF16 Unit : ArrayRef(Kept).slice(Start, Window))
      Hash = Hash * Base + Unit;
    Hashes.push_back(utohexstr(Hash, /*LowerCase=*/true) + ":" +
                     utostr(++Seen[Hash]));
  }
  return Hashes;
}

} // namespace warplint
