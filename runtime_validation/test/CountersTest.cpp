#include "core/Counters.h"
#include "test/Fixtures.h"

#include <cstdlib>
#include <fstream>

using namespace warplint::validate;

namespace {

// The layout of `ncu --csv --page raw`, with most of its columns left out.
const std::string Header =
    "==PROF== Connected to process 7\n"
    "a/x: right\n"
    R"("ID","Kernel Name","l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",)"
    R"("l1tex__t_requests_pipe_lsu_mem_global_op_st.sum",)"
    R"("l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",)"
    R"("l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum")"
    "\n\"\",\"\",\"\",\"\",\"sector\",\"sector\"\n";
const std::string Flagged =
    R"csv("0","<unnamed>::flagged(int *, int)","2,048","32","65,536","128")csv"
    "\n";
const std::string Fixed =
    R"csv("1","<unnamed>::fixed(int *, int)","2,048","0","8,192","0")csv"
    "\n";

std::vector<Outcome> outcomes() {
  return {{aCase("a/x.cu"), {{}}}, {aSweep(), {{}, {}}}};
}

TEST(Counters, AreSectorsOverRequests) {
  std::vector<Outcome> All = outcomes();
  ASSERT_EQ(readCounters(Header + Flagged + Fixed, All), "");
  const Comparison &Counted = All[0].Points[0];
  EXPECT_EQ(Counted.Flagged.Traffic.PerLoad, 32);
  EXPECT_EQ(Counted.Flagged.Traffic.PerStore, 4);
  EXPECT_EQ(Counted.Fixed.Traffic.PerLoad, 4);
  EXPECT_EQ(Counted.Fixed.Traffic.PerStore, std::nullopt);
}

TEST(Counters, AreNeverGivenToTheWrongKernel) {
  const std::string Unmeasured = R"csv("1","fixed()","n/a","0","0","0")csv";
  const std::string Outputs[] = {"", Header + Flagged, Header + Fixed + Flagged,
                                 Header + Flagged + Unmeasured,
                                 Header + Flagged + Fixed + Fixed};
  for (const std::string &Output : Outputs) {
    std::vector<Outcome> All = outcomes();
    EXPECT_NE(readCounters(Output, All), "") << Output;
    EXPECT_EQ(All[0].Points[0].Flagged.Traffic.PerLoad, std::nullopt);
  }
}

class Ncu : public WithFolder {
protected:
  void SetUp() override {
    WithFolder::SetUp();
    setenv("PATH", Folder.c_str(), 1);
  }
  void TearDown() override {
    setenv("PATH", OldPath.c_str(), 1);
    WithFolder::TearDown();
  }

  void install(const std::string &Script) {
    std::ofstream(Folder / "ncu") << "#!/bin/sh\n" << Script;
    std::filesystem::permissions(Folder / "ncu",
                                 std::filesystem::perms::owner_all);
  }

  const std::string OldPath = std::getenv("PATH");
  std::vector<Outcome> All = outcomes();
};

TEST_F(Ncu, MayBeMissing) {
  EXPECT_EQ(collectCounters("program", All),
            "cannot run ncu: No such file or directory");
}

TEST_F(Ncu, SaysWhyItRefused) {
  install("echo '==ERROR== ERR_NVGPUCTRPERM' >&2; exit 1");
  EXPECT_EQ(collectCounters("program", All), "ncu: ERR_NVGPUCTRPERM");
}

TEST_F(Ncu, ProfilesOnlyCasesAndLeavesTheClocksAlone) {
  install("echo \"==ERROR== $*.\"");
  const std::string Arguments = collectCounters("my program", All);
  EXPECT_TRUE(has(Arguments, "--clock-control none"));
  EXPECT_TRUE(has(Arguments, "my program --verify-only a/x."));
}

} // namespace
