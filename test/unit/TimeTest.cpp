// The model of time gives what the harness has measured on an H200.
//
// Each kernel here is one of runtime_validation/, at the size that it ran at,
// and its time is read from the recorded results. Fitted.def was fitted to
// other kernels. Where the model is known to be off, the test says by how much.

#include "cost/Estimator.h"
#include "support/JsonInput.h"
#include "support/Text.h"
#include "target/Target.h"
#include "test/unit/ParsedKernel.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include "gtest/gtest.h"

using namespace warplint;
using llvm::formatv;

namespace {

constexpr const char *ResultsFile =
    WARPLINT_SOURCE_DIR "/runtime_validation/results/h200.json";

const llvm::json::Object &results() {
  static const llvm::json::Value All =
      llvm::cantFail(parseJson(llvm::cantFail(readText(ResultsFile))));
  return *All.getAsObject();
}

const llvm::json::Object &entry(const llvm::json::Object &In,
                                llvm::StringRef List, llvm::StringRef Key,
                                llvm::StringRef Name) {
  return *llvm::find_if(*In.getArray(List), [&](const llvm::json::Value &V) {
            return V.getAsObject()->getString(Key) == Name;
          })->getAsObject();
}

const llvm::json::Object &harnessCase(llvm::StringRef Name) {
  return entry(results(), "cases", "name", Name);
}

const llvm::json::Object &sweep(const std::string &Name, int Point) {
  return entry(entry(results(), "sweeps", "name", "sweep/" + Name), "points",
               "value", std::to_string(Point));
}

/// As the harness sizes a case.
int64_t threadsOf(int64_t Bytes) {
  return *results().getInteger("data_bytes") / Bytes / 1024 * 1024;
}

struct Timed {
  /// `n` is the number of threads.
  Timed(const std::string &Body, int64_t Threads, int64_t Block = 256)
      : Parsed(Body, {Launch{{},
                             {Threads / Block, 1, 1},
                             {Block, 1, 1},
                             {{argumentSlot(3, 0), Threads}},
                             {},
                             false}}) {}

  double microseconds(llvm::ArrayRef<const Remedy *> Changes) const {
    static const Gpu H200 = llvm::cantFail(loadTarget(ResultsFile));
    EXPECT_TRUE(Parsed.compiles());
    const KernelModel &Model = Parsed.model();
    return Estimator(Model, configurations(Model).front(), H200)
               .time(Changes)
               .Total /
           1000;
  }

  /// The predicted time over the measured one.
  double ratio(const llvm::json::Object &Measured, llvm::StringRef Side,
               llvm::ArrayRef<const Remedy *> Changes = {}) const {
    return microseconds(Changes) / 1000 /
           *Measured.getObject(Side)->getNumber("milliseconds");
  }

  /// For the last access in its first loop.
  Remedy remedy(Remedy::Kind Is, int64_t Number = 0) const {
    const KernelModel &Model = Parsed.model();
    const Loop &First = *Model.Loops.front();
    return {Is, {&within(Model.Accesses, First).back()}, {&First}, Number};
  }

  ParsedKernel Parsed;
};

testing::AssertionResult isWithin(double Factor, double Ratio) {
  return testing::AssertionResult(Ratio < Factor && Ratio > 1 / Factor)
         << "the model gives " << Ratio << " times the measured time";
}

/// The usual error of the model.
constexpr double Close = 1.3;

/// Checks the kernel as written, and with \p Is applied to its access in the
/// loop.
void expectPair(const Timed &Kernel, const llvm::json::Object &Measured,
                Remedy::Kind Is, double Slow = Close, double Fast = Close,
                int64_t Number = 0) {
  const Remedy Change = Kernel.remedy(Is, Number);
  EXPECT_TRUE(isWithin(Slow, Kernel.ratio(Measured, "flagged")));
  EXPECT_TRUE(isWithin(Fast, Kernel.ratio(Measured, "fixed", &Change)));
}

Timed rowSum(int Length) {
  return {formatv("float s = 0; for (int i = 0; i < {0}; ++i) s += in[t * {0} "
                  "+ i]; out[t] = s;",
                  Length),
          threadsOf(Length * 4)};
}

TEST(Time, OfSlicesThatAreRead) {
  for (const int Bytes : {8, 16, 32, 64, 128, 256, 1024}) {
    SCOPED_TRACE(Bytes);
    expectPair(rowSum(Bytes / 4), sweep("slice-read", Bytes),
               Remedy::Kind::Interleave);
  }
}

TEST(Time, OfSlicesThatAreWritten) {
  for (const int Bytes : {8, 12, 16, 24, 32, 48, 64, 128, 256}) {
    SCOPED_TRACE(Bytes);
    expectPair({formatv("float v = in[t]; for (int i = 0; i < {0}; ++i) out[t "
                        "* {0} + i] = v + i;",
                        Bytes / 4),
                threadsOf(Bytes)},
               sweep("slice-write", Bytes), Remedy::Kind::Interleave,
               /*Slow=*/Bytes == 24 || Bytes == 256 ? 1.5 : Close);
  }
}

TEST(Time, OfRowsThatKeepTheirLayout) {
  expectPair(rowSum(256), harnessCase("non-interleaved-buffer/rows-by-warp"),
             Remedy::Kind::WarpPerRow);
  expectPair(rowSum(32), harnessCase("non-interleaved-buffer/rows-by-vector"),
             Remedy::Kind::Vector, Close, Close, 16);
  expectPair({"float v = in[t]; for (int i = 0; i < 64; ++i) out[t * 64 + i] = "
              "v = 0.9f * v + 0.5f;",
              threadsOf(256)},
             harnessCase("non-interleaved-buffer/rows-by-tile"),
             Remedy::Kind::Tile, /*Slow=*/1.5);
}

TEST(Time, OfOneFieldOfARecord) {
  for (const int Bytes : {8, 16, 32, 64, 128}) {
    SCOPED_TRACE(Bytes);
    const Timed Read(formatv("out[t] = in[t * {0}];", Bytes / 4),
                     threadsOf(Bytes)),
        Written(formatv("out[t * {0}] = in[t];", Bytes / 4), threadsOf(Bytes));
    EXPECT_TRUE(
        isWithin(Close, Read.ratio(sweep("field-read", Bytes), "flagged")));
    EXPECT_TRUE(
        isWithin(Bytes == 128 ? 2.5 : Close,
                 Written.ratio(sweep("field-write", Bytes), "flagged")));
  }
}

TEST(Time, OfBankConflicts) {
  for (const int Ways : {2, 8, 32}) {
    SCOPED_TRACE(Ways);
    expectPair({formatv("__shared__ float all[256 * {0}]; all[x * {0}] = "
                        "in[t]; __syncthreads(); float s = 0;"
                        "for (int i = 0; i < 16; ++i) s += all[(x + i) % 256u "
                        "* {0}]; out[t] = s;",
                        Ways),
                threadsOf(8)},
               sweep("banks-in-loop", Ways), Remedy::Kind::Banks, Close,
               /*Fast=*/Ways == 32 ? 1.8 : Close, 1);
  }
}

TEST(Time, OfATableThatEveryThreadSweeps) {
  for (const int Length : {16, 64, 256, 1024}) {
    SCOPED_TRACE(Length);
    const double Bar = Length == 1024 ? 1.7 : Close;
    expectPair({formatv("float v = in[t], s = 0; for (int i = 0; i < {0}; ++i) "
                        "s = fmaf(s, v, ((float *)keys)[i]); out[t] = s;",
                        Length),
                threadsOf(8)},
               sweep("table-length", Length), Remedy::Kind::Tile, Bar, Bar);
  }
}

TEST(Time, OfASumInGlobalMemory) {
  for (const int Rows : {4, 16, 64, 256}) {
    SCOPED_TRACE(Rows);
    expectPair(
        {formatv("for (int i = 0; i < {0}; ++i) out[t] += in[i * n + t];",
                 Rows),
         threadsOf(4 * (Rows + 1))},
        sweep("accumulator-trips", Rows), Remedy::Kind::Register);
  }
}

TEST(Time, OfALaunchThatLeavesTheGpuIdle) {
  const Timed OneBlock(
      "for (int i = x; i < 1 << 22; i += 512) out[i] = 2 * in[i];", 512, 512),
      SmallGrid(formatv("for (int i = t; i < {0}; i += n) out[i] = 2 * in[i];",
                        threadsOf(8)),
                120 * 256),
      Thin("out[t] = 2 * in[t];", threadsOf(8), 8),
      Full("out[t] = 2 * in[t];", threadsOf(8));
  EXPECT_TRUE(isWithin(
      Close,
      OneBlock.ratio(harnessCase("underfilled-launch/one-block"), "flagged")));
  EXPECT_TRUE(isWithin(
      Close, SmallGrid.ratio(harnessCase("underfilled-launch/small-grid"),
                             "flagged")));
  EXPECT_TRUE(
      isWithin(Close, Thin.ratio(harnessCase("underfilled-launch/thin-blocks"),
                                 "flagged")));
  EXPECT_TRUE(
      isWithin(Close, Full.ratio(harnessCase("underfilled-launch/thin-blocks"),
                                 "fixed")));
}

TEST(Time, OfWideDivisions) {
  const Timed Kernel("const long i = t, a = keys[0], b = keys[1], c = keys[2];"
                     "out[i] = in[i] + (i % a + i / a % b + i / a / b % c);",
                     threadsOf(8));
  EXPECT_TRUE(isWithin(
      Close, Kernel.ratio(harnessCase("index-division/multiply"), "flagged")));
}

// tools/gains/time_isolated.py has timed these.
TEST(Time, OfKernelsThatOnePartOfTheModelBounds) {
  const llvm::StringMap<double> KnownErrors = {
      {"arithmetic on indices", 2},     {"one warp alone", 1.6},
      {"a table that L1 holds", 1.4},   {"a table that outgrows L1", 1.9},
      {"one block that reads L2", 2.5}, {"a tile for rows in L2", 1.4}};
  const std::string Table = llvm::cantFail(
      readText(WARPLINT_SOURCE_DIR "/tools/gains/times/h200-isolated.tsv"));
  for (const llvm::StringRef Row :
       llvm::drop_begin(llvm::split(llvm::StringRef(Table).rtrim(), '\n'))) {
    enum { Name, Blocks, Threads, Microseconds, Body, Tiled };
    std::vector<std::string> Cells;
    for (const llvm::StringRef Cell : llvm::split(Row, "\t"))
      Cells.push_back(Cell.str());
    const int64_t Block = std::stoll(Cells[Threads]);
    const Timed Kernel(Cells[Body], std::stoll(Cells[Blocks]) * Block, Block);
    const Remedy Tile =
        Cells[Tiled] == "-" ? Remedy() : Kernel.remedy(Remedy::Kind::Tile);
    EXPECT_TRUE(isWithin(
        KnownErrors.count(Cells[Name]) ? KnownErrors.at(Cells[Name]) : Close,
        Kernel.microseconds({&Tile}) / std::stod(Cells[Microseconds])))
        << Cells[Name];
  }
}

} // namespace
