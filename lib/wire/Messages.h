// What the library inside the user's program and the warplint command tell each
// other. The library knows the GPU, and the command knows the source.

#ifndef WARPLINT_WIRE_MESSAGES_H
#define WARPLINT_WIRE_MESSAGES_H

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <tuple>
#include <variant>
#include <vector>

// The binding fails to compile unless it names every member.
#define WARPLINT_FIELDS(...)                                                   \
  template <typename Self, typename Visitor>                                   \
  static void visit(Self &Whole, Visitor &Visit) {                             \
    auto &[__VA_ARGS__] = Whole;                                               \
    Visit(__VA_ARGS__);                                                        \
  }

namespace warplint::wire {

/// Names the command's socket.
constexpr const char *SocketVariable = "WARPLINT_SOCKET";

struct Shape {
  std::array<uint32_t, 3> Grid = {}, Block = {};
  /// The dynamic part.
  uint32_t SharedBytes = 0;
  WARPLINT_FIELDS(Grid, Block, SharedBytes)

  auto key() const { return std::tie(Grid, Block, SharedBytes); }
};

/// A process has started to use CUDA. The answer is a Welcome.
struct Hello {};

struct Welcome {
  /// The CUPTI to load, unless the process has one.
  std::string Cupti;
  /// The plain names of the kernels that have edits. Empty for `record`.
  std::vector<std::string> Edited;
  WARPLINT_FIELDS(Cupti, Edited)
};

/// Why a process is not recorded.
struct Trouble {
  std::string Why;
  WARPLINT_FIELDS(Why)
};

struct Device {
  std::string Name;
  /// 90 for sm_90.
  uint32_t Architecture = 0, Multiprocessors = 0, L2Bytes = 0;
  WARPLINT_FIELDS(Name, Architecture, Multiprocessors, L2Bytes)
};

/// A process numbers its kernels from 0. The answer is a KernelPlan.
struct NewKernel {
  uint32_t Number = 0;
  std::string Symbol;
  std::vector<uint32_t> ParameterBytes;
  uint32_t Registers = 0;
  Device On;
  WARPLINT_FIELDS(Number, Symbol, ParameterBytes, Registers, On)
};

struct Integer {
  uint32_t Parameter = 0, Offset = 0, Bytes = 0;
  bool Signed = false;
  WARPLINT_FIELDS(Parameter, Offset, Bytes, Signed)
};

/// What a buffer holds. Other is compared bit by bit.
enum class Element : uint8_t { Other, Half, BFloat, Float, Double };

/// An argument, or a part of one, that the kernel follows.
struct Pointer {
  std::string Name;
  uint32_t Parameter = 0, Offset = 0;
  bool Written = false;
  Element Holds = Element::Other;
  WARPLINT_FIELDS(Name, Parameter, Offset, Written, Holds)
};

struct KernelPlan {
  /// No other byte of an argument leaves the process.
  std::vector<Integer> Integers;
  bool HasEdits = false;
  std::vector<Pointer> Pointers;
  /// It writes through pointers that are no arguments.
  bool StoresIndirectly = false;
  WARPLINT_FIELDS(Integers, HasEdits, Pointers, StoresIndirectly)
};

/// Launches of one kernel that are alike. Its counts are totals so far.
struct Row {
  uint32_t Number = 0, Kernel = 0;
  Shape Size;
  /// By the plan's Integers. One that may be an address is left out.
  std::vector<std::optional<int64_t>> Integers;
  /// Only some launches are timed.
  uint64_t Launches = 0, Timed = 0, Nanoseconds = 0;
  WARPLINT_FIELDS(Number, Kernel, Size, Integers, Launches, Timed, Nanoseconds)
};

struct Rows {
  std::vector<Row> Changed;
  WARPLINT_FIELDS(Changed)
};

/// A launch is about to be made. The answer is a TrialPlan.
struct TrialRequest {
  Row Launch;
  /// The loaded cubins that name the kernel, and the kernels of its module.
  std::vector<std::string> Cubins, Siblings;
  /// Why no trial can be made, if that is known already.
  std::string Refusal;
  WARPLINT_FIELDS(Launch, Cubins, Siblings, Refusal)
};

/// A variable of the program's module.
struct Global {
  std::string Symbol, Name;
  bool Constant = false;
  WARPLINT_FIELDS(Symbol, Name, Constant)
};

/// The kernel as warplint has compiled it.
struct Variant {
  /// The edit's; the control has none.
  uint32_t Number = 0;
  std::string Cubin, Symbol;
  /// For each of the plan's Globals, its symbol here; "" if it is not shared.
  std::vector<std::string> Globals;
  Shape Size;
  WARPLINT_FIELDS(Number, Cubin, Symbol, Globals, Size)
};

struct TrialPlan {
  /// The cubin of share/try/pages.cu.
  std::string Helpers;
  std::vector<Global> Globals;
  /// The source with no edit, and whether that gives the program's own code.
  Variant Control;
  bool ControlIsSame = false;
  /// Empty if there is nothing to try.
  std::vector<Variant> Edits;
  WARPLINT_FIELDS(Helpers, Globals, Control, ControlIsSame, Edits)
};

/// Of several trials of one edit, the greatest stands.
enum class Results : uint8_t {
  NotTried,
  NoEvidence,
  Identical,
  Close,
  Unstable,
  Different,
  Faults
};

/// Of the control and the edit, in nanoseconds; zero if they were not timed.
struct Times {
  double Before = 0, After = 0;
  WARPLINT_FIELDS(Before, After)
};

struct Outcome {
  uint32_t Edit = 0, Row = 0;
  Results Are = Results::NotTried;
  std::string Why;
  /// With the kernel's data in L2 as far as it fits, and with none of it.
  Times Warm, Cold;
  /// CUDA is dead for the process, which exits.
  bool Ends = false;
  WARPLINT_FIELDS(Edit, Row, Are, Why, Warm, Cold, Ends)
};

/// All that the library sends.
using Message =
    std::variant<Hello, Trouble, NewKernel, Rows, TrialRequest, Outcome>;

} // namespace warplint::wire

#endif
