// RUN: %expect %s -isystem %libraries/kokkos -isystem %S/Inputs
// REQUIRES: nvcc, libraries
#include <Kokkos_Core.hpp>

using ByRows = Kokkos::View<double **, Kokkos::LayoutRight>;
using ByColumns = Kokkos::View<double **, Kokkos::LayoutLeft>;

void scale(ByRows a, ByColumns b, Kokkos::View<double *> flat, int rows, int columns) {
  Kokkos::parallel_for(rows, KOKKOS_LAMBDA(int i) {
    for (int j = 0; j < columns; ++j) a(i, j) *= 2; // default: non-interleaved-buffer: LayoutLeft for its first index
  });
  Kokkos::parallel_for(rows, KOKKOS_LAMBDA(int i) {
    for (int j = 0; j < columns; ++j) b(i, j) *= 2;
  });
  Kokkos::parallel_for(rows, KOKKOS_LAMBDA(int i) {
    flat(i) = a(i, columns / 2); // default: strided-access: LayoutLeft for its first index
  });
  // One index has no other layout, and exchanging x and y would leave the warps as they are.
  Kokkos::parallel_for(rows, KOKKOS_LAMBDA(int i) {
    for (int j = 0; j < columns; ++j) flat(i * columns + j) *= 2; // default: non-interleaved-buffer: give each row a warp
  });
}

double total(ByRows a, ByColumns b, int rows, int columns) {
  double first = 0, second = 0;
  Kokkos::parallel_reduce(rows, KOKKOS_LAMBDA(int i, double &sum) {
    for (int j = 0; j < columns; ++j) sum += a(i, j); // default: non-interleaved-buffer: 'a'
  }, first);
  Kokkos::parallel_reduce(rows, KOKKOS_LAMBDA(int i, double &sum) {
    for (int j = 0; j < columns; ++j) sum += b(i, j);
  }, second);
  return first + second;
}
