#ifndef __CUDA__
#define HAS_KERNELS
#endif
