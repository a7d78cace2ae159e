// This and the files beside it stand for those that configuring Kokkos writes.
#define KOKKOS_VERSION 30400
#define KOKKOS_ENABLE_SERIAL
#define KOKKOS_ENABLE_CUDA
#define KOKKOS_ENABLE_CUDA_LAMBDA
#define KOKKOS_ENABLE_CXX17
#define KOKKOS_ARCH_AMPERE80
