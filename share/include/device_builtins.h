// What nvcc and NVRTC both have in device code, and Clang lacks.

#pragma clang system_header

namespace __warplint {
template <bool, class> struct __if {};
template <class __T> struct __if<true, __T> {
  typedef __remove_cv(__T) type;
};
} // namespace __warplint

// Clang's own attribute forbids constructors. A tool that has warplint's checks
// has this one too.
#if __has_attribute(warplint_shared)
#undef __shared__
#define __shared__ __attribute__((warplint_shared))
// Only Clang defines this, and projects drop kernels where they see it. Their
// code for nvcc needs such a tool too, for `#pragma` in a macro.
#undef __CUDA__
#endif

// nvcc's atomic built-ins have no header.
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define __NV_ATOMIC_RELAXED 0
#define __NV_ATOMIC_CONSUME 1
#define __NV_ATOMIC_ACQUIRE 2
#define __NV_ATOMIC_RELEASE 3
#define __NV_ATOMIC_ACQ_REL 4
#define __NV_ATOMIC_SEQ_CST 5
#define __NV_THREAD_SCOPE_THREAD 0
#define __NV_THREAD_SCOPE_BLOCK 1
#define __NV_THREAD_SCOPE_CLUSTER 2
#define __NV_THREAD_SCOPE_DEVICE 3
#define __NV_THREAD_SCOPE_SYSTEM 4
#define __WARPLINT_ATOMIC(Name, Result)                                        \
  template <class T, class... Rest>                                            \
  __device__ Result __nv_atomic_##Name(T *, Rest...);
#define __WARPLINT_ATOMIC_UPDATE(Name)                                         \
  __WARPLINT_ATOMIC(Name, void) __WARPLINT_ATOMIC(fetch_##Name, T)
__WARPLINT_ATOMIC(load, void)
__WARPLINT_ATOMIC(load_n, T)
__WARPLINT_ATOMIC(store, void)
__WARPLINT_ATOMIC(store_n, void)
__WARPLINT_ATOMIC(exchange, void)
__WARPLINT_ATOMIC(exchange_n, T)
__WARPLINT_ATOMIC(compare_exchange, bool)
__WARPLINT_ATOMIC(compare_exchange_n, bool)
__WARPLINT_ATOMIC_UPDATE(add)
__WARPLINT_ATOMIC_UPDATE(sub)
__WARPLINT_ATOMIC_UPDATE(and)
__WARPLINT_ATOMIC_UPDATE(or)
__WARPLINT_ATOMIC_UPDATE(xor)
__WARPLINT_ATOMIC_UPDATE(min)
__WARPLINT_ATOMIC_UPDATE(max)
__device__ void __nv_atomic_thread_fence(int, int = __NV_THREAD_SCOPE_SYSTEM);
#undef __WARPLINT_ATOMIC_UPDATE
#undef __WARPLINT_ATOMIC

// Clang's headers lack this intrinsic, and those that follow.
__device__ float __tanhf(float);
#endif

#define __WARPLINT_LOAD(Name)                                                  \
  template <class __T> __device__ __T Name(const __T *);
#define __WARPLINT_STORE(Name)                                                 \
  template <class __T>                                                         \
  __device__ void Name(__T *, typename __warplint::__if<true, __T>::type);
__WARPLINT_LOAD(__ldca)
__WARPLINT_LOAD(__ldcg)
__WARPLINT_LOAD(__ldcs)
__WARPLINT_LOAD(__ldcv)
__WARPLINT_LOAD(__ldlu)
__WARPLINT_STORE(__stcg)
__WARPLINT_STORE(__stcs)
__WARPLINT_STORE(__stwb)
__WARPLINT_STORE(__stwt)
#undef __WARPLINT_STORE
#undef __WARPLINT_LOAD

#if __CUDA_ARCH__ >= 900
#define __WARPLINT_WIDE_ATOMICS(Scope)                                         \
  __device__ float2 atomicAdd##Scope(float2 *, float2);                        \
  __device__ float4 atomicAdd##Scope(float4 *, float4);                        \
  template <class __T,                                                         \
            class = typename __warplint::__if<sizeof(__T) == 16, __T>::type>   \
  __device__ __T atomicExch##Scope(__T *, __T);                                \
  template <class __T,                                                         \
            class = typename __warplint::__if<sizeof(__T) == 16, __T>::type>   \
  __device__ __T atomicCAS##Scope(__T *, __T, __T);
__WARPLINT_WIDE_ATOMICS()
__WARPLINT_WIDE_ATOMICS(_block)
__WARPLINT_WIDE_ATOMICS(_system)
#undef __WARPLINT_WIDE_ATOMICS
#endif

#undef __managed__
#define __managed__ __attribute__((device))
#undef __maxnreg__
#define __maxnreg__(Count) __attribute__((annotate("warplint::maxnreg", Count)))
