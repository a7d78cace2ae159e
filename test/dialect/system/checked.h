// As PyTorch has it under NDEBUG.
#include <kernels.h>
extern "C" {
#if !(defined(__clang__) && defined(__CUDA__))
__host__ __device__
#endif
    void __assert_fail(const char *, const char *, unsigned,
                       const char *) noexcept;
}
#define ALWAYS(x) ((x) ? void() : __assert_fail(#x, __FILE__, __LINE__, ""))
