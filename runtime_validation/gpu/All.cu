// One translation unit, since nvcc spends most of its time on the headers.

#include "gpu/Bench.cu"
#include "gpu/Buffer.cu"
#include "gpu/Device.cu"
#include "gpu/Measure.cu"
#include "gpu/Rates.cu"
