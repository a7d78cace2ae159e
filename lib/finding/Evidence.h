// What a profile must show for a finding to be confirmed.

#ifndef WARPLINT_FINDING_EVIDENCE_H
#define WARPLINT_FINDING_EVIDENCE_H

#include <cstdint>

namespace warplint {

enum class Evidence : uint8_t {
  None,         ///< Counters cannot judge it.
  Sectors,      ///< Too many sectors of global memory, on its lines.
  Wavefronts,   ///< Too many passes over shared memory, on its lines.
  LocalMemory,  ///< Traffic to local memory.
  DeletedCode,  ///< No instruction of its lines that loads or computes.
  Instructions, ///< A large share of the kernel's instructions, on its lines.
  NarrowAccess, ///< Accesses of a byte or two, in a kernel that runs for long.
  Duration,     ///< Launches that take long.
};

} // namespace warplint

#endif
