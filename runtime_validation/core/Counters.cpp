#include "core/Counters.h"

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <spawn.h>
#include <sstream>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>

namespace warplint::validate {
namespace {

constexpr std::array<const char *, 4> Metrics = {
    "l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum",
    "l1tex__t_requests_pipe_lsu_mem_global_op_ld.sum",
    "l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum",
    "l1tex__t_requests_pipe_lsu_mem_global_op_st.sum"};

using Row = std::vector<std::string>;

/// ncu quotes every field. Commas inside one only group digits, or parameters.
Row splitRow(const std::string &Line) {
  Row Fields(1);
  bool Quoted = false;
  for (const char C : Line) {
    if (C == '"')
      Quoted = !Quoted;
    else if (C != ',')
      Fields.back() += C;
    else if (!Quoted)
      Fields.emplace_back();
  }
  return Fields;
}

std::string field(const Row &Header, const Row &Fields, const char *Name) {
  const size_t Column =
      std::find(Header.begin(), Header.end(), Name) - Header.begin();
  return Column < Fields.size() ? Fields[Column] : "";
}

std::optional<Sectors> readLaunch(const Row &Header, const Row &Fields,
                                  const char *Kernel) {
  if (field(Header, Fields, "Kernel Name").find(Kernel) == std::string::npos)
    return std::nullopt;
  std::array<double, Metrics.size()> Counts{};
  for (size_t I = 0; I < Metrics.size(); ++I)
    if (!(std::istringstream(field(Header, Fields, Metrics[I])) >> Counts[I]))
      return std::nullopt;
  auto PerRequest = [](double Total, double Requests) {
    return Requests > 0 ? std::optional(Total / Requests) : std::nullopt;
  };
  return Sectors{PerRequest(Counts[0], Counts[1]),
                 PerRequest(Counts[2], Counts[3])};
}

/// Returns what \p Command wrote to its standard output and error.
std::string capture(Row Command) {
  std::vector<char *> Arguments;
  for (std::string &Argument : Command)
    Arguments.push_back(Argument.data());
  Arguments.push_back(nullptr);

  int Pipe[2];
  if (pipe2(Pipe, O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category());
  posix_spawn_file_actions_t Actions;
  posix_spawn_file_actions_init(&Actions);
  posix_spawn_file_actions_adddup2(&Actions, Pipe[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&Actions, Pipe[1], STDERR_FILENO);
  pid_t Child = 0;
  const int Failure = posix_spawnp(&Child, Command.front().c_str(), &Actions,
                                   nullptr, Arguments.data(), environ);
  posix_spawn_file_actions_destroy(&Actions);
  close(Pipe[1]);

  std::string Output;
  char Chunk[4096];
  for (ssize_t Size; (Size = read(Pipe[0], Chunk, sizeof(Chunk))) > 0;)
    Output.append(Chunk, Size);
  close(Pipe[0]);
  if (Failure)
    throw std::system_error(Failure, std::generic_category());
  waitpid(Child, nullptr, 0);
  return Output;
}

bool isProfiled(const Outcome &Each) {
  return !Each.Subject.isSweep() && Each.Points.front().Claim != Cost::Result;
}

} // namespace

std::string readCounters(const std::string &NcuOutput,
                         std::vector<Outcome> &Outcomes) {
  const std::string ErrorMark = "==ERROR== ";
  std::vector<Row> Rows;
  std::istringstream Lines(NcuOutput);
  for (std::string Line; std::getline(Lines, Line);) {
    if (Line.rfind(ErrorMark, 0) == 0)
      return "ncu: " + Line.substr(ErrorMark.size());
    if (Line.rfind('"', 0) == 0)
      Rows.push_back(splitRow(Line));
  }

  std::vector<Outcome> Counted = Outcomes;
  size_t Next = 2; // After the rows of names and of units.
  auto Take = [&](const Outcome &Of, KernelResult &Kernel, const char *Name) {
    const std::optional<Sectors> Read =
        Next < Rows.size() ? readLaunch(Rows.front(), Rows[Next++], Name)
                           : std::nullopt;
    // A case about host code launches its kernel many times.
    while (Of.Subject.Check == "cuda-host-loop-overhead" &&
           Next < Rows.size() && readLaunch(Rows.front(), Rows[Next], Name))
      ++Next;
    Kernel.Traffic = Read.value_or(Sectors());
    return Read.has_value();
  };
  for (Outcome &Each : Counted)
    if (isProfiled(Each) &&
        !(Take(Each, Each.Points.front().Flagged, "flagged") &&
          Take(Each, Each.Points.front().Fixed, "fixed")))
      return "ncu gave no counts for " + Each.Subject.Name;
  if (Next != Rows.size())
    return "ncu saw more launches than the cases make";
  Outcomes = std::move(Counted);
  return "";
}

std::string collectCounters(const std::string &Program,
                            std::vector<Outcome> &Outcomes) {
  std::string MetricList;
  for (const char *Metric : Metrics)
    MetricList.append(MetricList.empty() ? "" : ",").append(Metric);
  Row Command = {"ncu",
                 "--csv",
                 "--page",
                 "raw",
                 "--print-units",
                 "base",
                 "--clock-control",
                 "none",
                 "--metrics",
                 MetricList,
                 "--kernel-name",
                 "regex:^(flagged|fixed)$",
                 Program,
                 "--verify-only"};
  const size_t WithoutCases = Command.size();
  for (const Outcome &Each : Outcomes)
    if (isProfiled(Each))
      Command.push_back(Each.Subject.Name);
  if (Command.size() == WithoutCases)
    return "sweeps and bugs are not profiled";
  try {
    return readCounters(capture(std::move(Command)), Outcomes);
  } catch (const std::system_error &Failure) {
    return "cannot run ncu: " + Failure.code().message();
  }
}

} // namespace warplint::validate
