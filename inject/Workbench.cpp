#include "inject/Workbench.h"
#include <algorithm>
#include <chrono>
#include <thread>

namespace warplint::inject {

constexpr size_t MiB = 1 << 20;
/// For the edits' code and local memory.
constexpr size_t SpareBytes = 256 * MiB;
constexpr uint32_t HelperThreads = 256;
constexpr Address SpinClocks = 200'000;

void require(int Status, const char *Doing) {
  if (Status)
    throw Refusal{std::string("the driver cannot ") + Doing + ": " +
                  errorName(Status)};
}

static wire::Shape blocks(size_t Count, uint32_t SharedBytes = 0) {
  return {
      {static_cast<uint32_t>(Count), 1, 1}, {HelperThreads, 1, 1}, SharedBytes};
}

Workbench::Workbench(const std::string &HelperCubin) {
  constexpr unsigned NonBlocking = 1;
  try {
    require(Api.StreamCreate(&Stream, NonBlocking), "make a stream");
    for (Handle *Event : {&Start, &Stop})
      require(Api.EventCreate(Event, 0), "make an event");
    Helpers = load(HelperCubin);
    double Least = 1e9;
    for (int Round = 0; Round < 5; ++Round)
      Least = std::min(Least, run(nullptr, {}, nullptr, 60));
    EventNanoseconds = Least;
  } catch (...) {
    release();
    throw;
  }
}

Workbench::~Workbench() { release(); }

void Workbench::release() {
  // The program may get this memory next, and may count on zeros in it.
  for (const Table &Slab : Slabs)
    Api.MemsetD8Async(Slab.At, 0, Slab.Bytes, Stream);
  Api.CtxSynchronize();
  for (const Table &Slab : Slabs)
    Api.MemFree(Slab.At);
  for (const Handle Module : Modules)
    Api.ModuleUnload(Module);
  for (const Handle Event : {Start, Stop})
    if (Event)
      Api.EventDestroy(Event);
  if (Stream)
    Api.StreamDestroy(Stream);
}

Handle Workbench::load(const std::string &Cubin) {
  Handle Module = nullptr;
  require(Api.ModuleLoadData(&Module, Cubin.data()), "load what nvcc has made");
  return Modules.emplace_back(Module);
}

Address Workbench::reserve(size_t Bytes, Address Like) {
  constexpr size_t LargestSlab = 256 * MiB;
  const size_t Needed =
      (Bytes + Like % ChunkBytes + ChunkBytes - 1) / ChunkBytes * ChunkBytes;
  if (Slabs.empty() || Used + Needed > Slabs.back().Bytes) {
    Table New{0, std::max(Needed,
                          Slabs.empty()
                              ? 2 * MiB
                              : std::min(2 * Slabs.back().Bytes, LargestSlab))};
    size_t Free = 0, Total = 0;
    if (Api.MemGetInfo(&Free, &Total) || Free < New.Bytes + SpareBytes ||
        Api.MemAlloc(&New.At, New.Bytes))
      throw Refusal{"the GPU has too little memory for a copy of all that the "
                    "program has allocated; run a smaller problem"};
    Slabs.push_back(New);
    Used = 0;
  }
  return Slabs.back().At + std::exchange(Used, Used + Needed) +
         Like % ChunkBytes;
}

void Workbench::wait(double LimitSeconds) const {
  using namespace std::chrono;
  const auto Began = steady_clock::now();
  int Status = 0;
  while ((Status = Api.StreamQuery(Stream)) == cu::NotReady) {
    const duration<double> Waited = steady_clock::now() - Began;
    if (Waited.count() > LimitSeconds)
      throw Fault{"it hangs: it ran for " +
                  std::to_string(static_cast<int>(LimitSeconds)) + " s"};
    if (Waited > milliseconds(20))
      std::this_thread::sleep_for(milliseconds(1));
  }
  if (Status)
    throw Fault{errorName(Status)};
}

void Workbench::copy(Address To, Address From, size_t Bytes) {
  require(Api.MemcpyAsync(To, From, Bytes, Stream), "copy memory");
  wait();
}

std::vector<char> Workbench::read(Address From, size_t Bytes) {
  std::vector<char> Result(Bytes);
  copy(reinterpret_cast<Address>(Result.data()), From, Bytes);
  return Result;
}

template <typename T>
Address Workbench::upload(Table &Into, const std::vector<T> &List) {
  const size_t Bytes = List.size() * sizeof(T);
  if (Bytes > Into.Bytes)
    Into = {reserve(Bytes), Bytes};
  copy(Into.At, reinterpret_cast<Address>(List.data()), Bytes);
  return Into.At;
}

Handle Workbench::helper(const char *Name) const {
  Handle Function = nullptr;
  require(Api.ModuleGetFunction(&Function, Helpers, Name), "find a kernel");
  return Function;
}

void Workbench::call(const char *Name, wire::Shape Size,
                     std::vector<Address> Arguments) {
  std::vector<void *> Parameters(Arguments.size());
  std::transform(Arguments.begin(), Arguments.end(), Parameters.begin(),
                 [](Address &Argument) { return &Argument; });
  const cu::LaunchConfig Config{Size, Stream, nullptr, 0};
  require(Api.LaunchKernelEx(&Config, helper(Name), Parameters.data(), nullptr),
          "launch a kernel of warplint's");
}

void Workbench::save(const Spans &List) {
  if (!List.empty())
    call("save", blocks(List.size()), {upload(SpanTable, List)});
  wait();
}

void Workbench::restore(const Spans &List) {
  if (!List.empty())
    call("restore", blocks(List.size()), {upload(SpanTable, List)});
  wait();
}

std::vector<char> Workbench::differing(const Spans &List) {
  if (List.empty())
    return {};
  const Address Flags = upload(FlagTable, std::vector<char>(List.size()));
  call("compare", blocks(List.size()), {upload(SpanTable, List), Flags});
  wait();
  return read(Flags, List.size());
}

std::vector<char> Workbench::pointedInto(const Spans &List,
                                         const std::vector<Region> &Regions) {
  std::vector<Address> Bounds;
  for (const Region &R : Regions)
    Bounds.insert(Bounds.end(), {R.Begin, R.End});
  const Address Flags = upload(FlagTable, std::vector<char>(Regions.size()));
  call("scan", blocks(List.size()),
       {upload(SpanTable, List), Flags, upload(BoundTable, Bounds),
        Regions.size()});
  wait();
  return read(Flags, Regions.size());
}

// Reading leaves no dirty line that the next kernel would have to write back.
void Workbench::evictL2() {
  constexpr size_t Piece = MiB / 8;
  const size_t Pieces = deviceAttribute(cu::L2Bytes) / Piece + 1;
  while (Eviction.size() < Pieces)
    Eviction.push_back({reserve(Piece), reserve(Piece), Piece});
  differing(Eviction);
}

void Workbench::scrambleSharedMemory() {
  const int Bytes = deviceAttribute(cu::MaxSharedBytes);
  require(Api.FuncSetAttribute(helper("scramble"), cu::MaxDynamicShared, Bytes),
          "give a kernel its shared memory");
  call("scramble", blocks(4 * deviceAttribute(cu::Multiprocessors), Bytes),
       {Bytes / sizeof(uint32_t)});
  wait();
}

double Workbench::elapsed() const {
  constexpr double LeastNanoseconds = 500;
  float Milliseconds = 0;
  require(Api.EventElapsedTime(&Milliseconds, Start, Stop), "time a kernel");
  return std::max(Milliseconds * 1e6 - EventNanoseconds, LeastNanoseconds);
}

double Workbench::run(Handle Function, cu::LaunchConfig Config,
                      void **Parameters, double LimitSeconds) {
  Config.Stream = Stream;
  call("spin", {{1, 1, 1}, {1, 1, 1}, 0}, {SpinClocks});
  Api.EventRecord(Start, Stream);
  const int Status =
      Function ? Api.LaunchKernelEx(&Config, Function, Parameters, nullptr) : 0;
  Api.EventRecord(Stop, Stream);
  wait(LimitSeconds);
  require(Status, "launch it");
  return elapsed();
}

} // namespace warplint::inject
