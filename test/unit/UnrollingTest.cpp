// Which loops with a run-time bound nvcc unrolls in part. The answers are those
// of nvcc 13.0's PTX for sm_90.

#include "nvcc/Weights.h"
#include "test/unit/ParsedKernel.h"
#include "gtest/gtest.h"

using namespace warplint;

static bool isCopied(const std::string &Header) {
  const ParsedKernel Parsed(
      "const unsigned width = __nvvm_read_ptx_sreg_ntid_x();"
      "float sum = 0; for (" +
      Header +
      ") sum += in[i];"
      "out[t] = sum;");
  EXPECT_TRUE(Parsed.compiles());
  return weightsOf(Parsed.model()).bodies(*Parsed.model().Loops[0]).main() > 1;
}

TEST(Unrolling, CopiesTheBodyOfALoopThatCanBeCounted) {
  for (const char *Header :
       {"int i = x; i < n; i += 256", "int i = x; i < n; i += (int)width",
        "long i = x; i < n; i += n / 8", "unsigned i = x; i < n; i += 1",
        "unsigned i = n; i > 0; i -= 1",
        "unsigned i = x; i < 100000000; i += 256"})
    EXPECT_TRUE(isCopied(Header)) << Header;
}

TEST(Unrolling, LeavesALoopWhoseCounterMayWrap) {
  for (const char *Header :
       {"int i = x; i < n; i += width", "int i = x; i < n; i = i + width",
        "int i = x; i < n; i += 32u", "int i = x; i < 100000; i += width",
        "int i = x; i < (unsigned)n; i += 32", "unsigned i = 0; i < n; i += 2",
        "unsigned long i = x; i < n; i += 256",
        "int i = x, k = 0; i < n; ++k, i += width"})
    EXPECT_FALSE(isCopied(Header)) << Header;
}
