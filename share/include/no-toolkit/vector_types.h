// The vector types, with the alignments that decide how wide an access is.

#ifndef WARPLINT_VECTOR_TYPES_H
#define WARPLINT_VECTOR_TYPES_H

#define __WARPLINT_VECTORS(Name, T)                                            \
  struct Name##1 { T x; };                                                     \
  struct alignas(2 * sizeof(T)) Name##2 { T x, y; };                           \
  struct Name##3 { T x, y, z; };                                               \
  struct alignas(sizeof(T) > 4 ? 16 : 4 * sizeof(T)) Name##4 {                 \
    T x, y, z, w;                                                              \
  };                                                                           \
  constexpr Name##1 make_##Name##1(T x) { return {x}; }                        \
  constexpr Name##2 make_##Name##2(T x, T y) { return {x, y}; }                \
  constexpr Name##3 make_##Name##3(T x, T y, T z) { return {x, y, z}; }        \
  constexpr Name##4 make_##Name##4(T x, T y, T z, T w) { return {x, y, z, w}; }
__WARPLINT_VECTORS(char, signed char)
__WARPLINT_VECTORS(uchar, unsigned char)
__WARPLINT_VECTORS(short, short)
__WARPLINT_VECTORS(ushort, unsigned short)
__WARPLINT_VECTORS(int, int)
__WARPLINT_VECTORS(uint, unsigned)
__WARPLINT_VECTORS(long, long)
__WARPLINT_VECTORS(ulong, unsigned long)
__WARPLINT_VECTORS(longlong, long long)
__WARPLINT_VECTORS(ulonglong, unsigned long long)
__WARPLINT_VECTORS(float, float)
__WARPLINT_VECTORS(double, double)
#undef __WARPLINT_VECTORS

struct dim3 {
  unsigned x, y, z;
  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1)
      : x(x), y(y), z(z) {}
  constexpr dim3(uint3 v) : x(v.x), y(v.y), z(v.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

#endif
