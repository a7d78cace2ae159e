#include "inject/Kernels.h"

namespace warplint::inject {

/// Few sizes are larger, and no GPU has memory below it.
constexpr int64_t LargestSize = int64_t{1} << 32;

char *Launch::argument(const Kernel &Of, size_t Parameter) const {
  constexpr uintptr_t BufferFollows = 1;
  if (Parameters)
    return static_cast<char *>(Parameters[Parameter]);
  for (void **Key = Extra; Key && *Key; Key += 2)
    if (reinterpret_cast<uintptr_t>(*Key) == BufferFollows && Key[1])
      return static_cast<char *>(Key[1]) + Of.ParameterOffsets[Parameter];
  return nullptr;
}

std::optional<int64_t> Launch::integer(const Kernel &Of,
                                       const wire::Integer &Which) const {
  const char *Start = argument(Of, Which.Parameter);
  if (!Start)
    return std::nullopt;
  uint64_t Bits = 0;
  std::memcpy(&Bits, Start + Which.Offset, Which.Bytes);
  const unsigned Unused = 64 - 8 * Which.Bytes;
  const int64_t Value = Which.Signed
                            ? static_cast<int64_t>(Bits << Unused) >> Unused
                            : static_cast<int64_t>(Bits);
  return Value > -LargestSize && Value < LargestSize ? std::optional(Value)
                                                     : std::nullopt;
}

Address Launch::word(const Kernel &Of, size_t Parameter, size_t Offset) const {
  Address Word = 0;
  if (const char *Start = argument(Of, Parameter))
    std::memcpy(&Word, Start + Offset, sizeof Word);
  return Word;
}

Handle functionOf(Handle Given) {
  const char *Symbol = nullptr;
  Handle Function = Given;
  return Given && (!Api.FuncGetName(&Symbol, Given) ||
                   !Api.KernelGetFunction(&Function, Given))
             ? Function
             : nullptr;
}

static wire::Device currentDevice() {
  std::array<char, 256> Name = {};
  int Device = 0;
  Api.CtxGetDevice(&Device);
  Api.DeviceGetName(Name.data(), Name.size() - 1, Device);
  auto Read = [](cu::DeviceAttribute Which) {
    return static_cast<uint32_t>(deviceAttribute(Which));
  };
  return {Name.data(), 10 * Read(cu::Major) + Read(cu::Minor),
          Read(cu::Multiprocessors), Read(cu::L2Bytes)};
}

const Kernel *Kernels::find(Handle Given) {
  {
    const std::lock_guard Held(Lock);
    if (const auto Known = ByHandle.find(Given); Known != ByHandle.end())
      return Known->second;
  }
  // This may load a module, and so call forgetHandles.
  const Handle Function = functionOf(Given);
  const char *Symbol = nullptr;
  if (!Function || Api.FuncGetName(&Symbol, Function))
    return nullptr;
  Kernel New;
  New.Is.Symbol = Symbol;
  New.Is.Registers = functionAttribute(Function, cu::Registers);
  New.Is.On = currentDevice();
  for (size_t Offset = 0, Bytes = 0; !Api.FuncGetParamInfo(
           Function, New.ParameterOffsets.size(), &Offset, &Bytes);) {
    New.ParameterOffsets.push_back(Offset);
    New.Is.ParameterBytes.push_back(Bytes);
  }

  const std::lock_guard InTurn(Introducing);
  New.Is.Number = ByName.size();
  const auto [It, IsNew] =
      ByName.try_emplace({New.Is.Symbol, New.Is.ParameterBytes}, New);
  if (IsNew)
    It->second.Plan = Command.ask<wire::KernelPlan>(New.Is);
  const std::lock_guard Held(Lock);
  return ByHandle[Given] = &It->second;
}

void Kernels::forgetHandles() {
  const std::lock_guard Held(Lock);
  ByHandle.clear();
}

} // namespace warplint::inject
