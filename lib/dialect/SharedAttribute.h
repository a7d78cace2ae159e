// The attribute that nvcc_dialect.h spells `__shared__` with.

#ifndef WARPLINT_DIALECT_SHAREDATTRIBUTE_H
#define WARPLINT_DIALECT_SHAREDATTRIBUTE_H

namespace warplint {

/// The attribute registers itself. Calling this only keeps the linker from
/// dropping it.
void linkSharedAttribute();

} // namespace warplint

#endif
