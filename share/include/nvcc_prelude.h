// Clang's CUDA prelude includes cuda.h and a header of cuRAND's, and nvcc's
// does not. So a command's macros must not reach the names that only those use.

#pragma clang system_header

#define __WARPLINT_NAMES(Do)                                                   \
  Do("ByteCount") Do("ByteOffset") Do("Depth") Do("Flags") Do("Format")        \
      Do("Height") Do("MAT") Do("N") Do("NumChannels") Do("Pitch") Do("V")     \
          Do("Width") Do("X") Do("X1") Do("X2") Do("Y")
#define __WARPLINT_PRAGMA(Text) _Pragma(#Text)
#define __WARPLINT_PUSH(Name) __WARPLINT_PRAGMA(push_macro(Name))
#define __WARPLINT_POP(Name) __WARPLINT_PRAGMA(pop_macro(Name))

__WARPLINT_NAMES(__WARPLINT_PUSH)
#undef ByteCount
#undef ByteOffset
#undef Depth
#undef Flags
#undef Format
#undef Height
#undef MAT
#undef N
#undef NumChannels
#undef Pitch
#undef V
#undef Width
#undef X
#undef X1
#undef X2
#undef Y
#include "clang_prelude.h"
__WARPLINT_NAMES(__WARPLINT_POP)
