#include "inject/Allocations.h"
#include <algorithm>
#include <fstream>

namespace warplint::inject {

/// The driver aligns every allocation to this.
constexpr Address Alignment = 256;

constexpr const char *Unknown = "memory that the driver does not know";
constexpr const char *OfHost = "the host's memory";

const char *whyUnsafe(Address At) {
  unsigned Type = 0, Managed = 0;
  int Owner = 0, Current = 0;
  if (Api.PointerGetAttribute(&Type, cu::MemoryType, At))
    return Unknown;
  Api.PointerGetAttribute(&Managed, cu::IsManaged, At);
  Api.PointerGetAttribute(&Owner, cu::Ordinal, At);
  Api.CtxGetDevice(&Current);
  return Managed                    ? "managed memory"
         : Type != cu::DeviceMemory ? OfHost
         : Owner != Current         ? "another GPU's memory"
                                    : nullptr;
}

static bool isWritable(Address At) {
  cu::MemoryLocation Here;
  Api.CtxGetDevice(&Here.Device);
  unsigned long long Access = 0;
  return !Api.MemGetAccess(&Access, &Here, At) && Access == cu::ReadWrite;
}

std::vector<Region> withHostMemory(std::vector<Region> Known) {
  const std::vector<Region> Taken = Known;
  auto Next = Taken.begin();
  std::ifstream Mappings("/proc/self/maps");
  for (std::string Line; std::getline(Mappings, Line);) {
    char *Rest = nullptr;
    Address Begin = std::strtoull(Line.c_str(), &Rest, 16);
    const Address End = std::strtoull(Rest + 1, &Rest, 16);
    while (Rest[2] == 'w' && Begin < End) {
      while (Next != Taken.end() && Next->End <= Begin)
        ++Next;
      const bool Meets = Next != Taken.end() && Next->Begin < End;
      if (const Address Until = Meets ? Next->Begin : End; Begin < Until)
        Known.push_back({Begin, Until, OfHost});
      Begin = Meets ? Next->End : End;
    }
  }
  std::sort(Known.begin(), Known.end(),
            [](const Region &A, const Region &B) { return A.Begin < B.Begin; });
  return Known;
}

void Allocations::add(Address Begin, size_t Bytes, Kind Is) {
  if (!Begin || !Bytes)
    return;
  remove(Begin, Bytes);
  const std::lock_guard Held(Lock);
  ByStart[Begin] = {Begin + Bytes, Is};
}

void Allocations::remove(Address Begin, size_t Bytes) {
  const std::lock_guard Held(Lock);
  auto First = ByStart.lower_bound(Begin);
  if (First != ByStart.begin() && std::prev(First)->second.End > Begin)
    --First;
  ByStart.erase(First, ByStart.lower_bound(Begin + Bytes));
}

void Allocations::clear() {
  const std::lock_guard Held(Lock);
  ByStart.clear();
}

std::vector<Region> Allocations::list() const {
  const std::lock_guard Held(Lock);
  std::vector<Region> Result;
  bool FollowsMapped = false;
  for (const auto &[Begin, Own] : ByStart) {
    Region R{Begin, Own.End,
             Own.Is == Kind::OfGraph ? "a graph's own memory"
                                     : whyUnsafe(Begin)};
    // The variables of a module go with it, and no call frees them.
    if (R.Unsafe == Unknown || (!R.Unsafe && whyUnsafe(R.End - 1)))
      R.Unsafe = Unknown;
    else if (!R.Unsafe && Own.Is == Kind::Mapped && !isWritable(Begin))
      R.Unsafe = "memory that is mapped without write access";
    if (!R.Unsafe && Own.Is == Kind::Allocated)
      R.End = (R.End + Alignment - 1) / Alignment * Alignment;
    const bool IsMapped = Own.Is == Kind::Mapped && !R.Unsafe;
    if (IsMapped && FollowsMapped && Result.back().End == Begin)
      Result.back().End = R.End;
    else
      Result.push_back(R);
    FollowsMapped = IsMapped;
  }
  return Result;
}

} // namespace warplint::inject
