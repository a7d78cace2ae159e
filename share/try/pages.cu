// The kernels with which `warplint try` saves, compares and restores memory.
// Each block takes one span, whose two sides are aligned alike.

using Address = unsigned long long;

struct Span {
  char *First, *Second;
  Address Bytes;
};

struct alignas(16) Chunk {
  Address Low, High;

  __device__ bool operator!=(const Chunk &Other) const {
    return Low != Other.Low || High != Other.High;
  }
};

template <typename Visitor>
__device__ void forEachPair(const Span *Spans, Visitor Visit) {
  const Span Own = Spans[blockIdx.x];
  const Address Gap = -reinterpret_cast<Address>(Own.First) % sizeof(Chunk);
  const Address Head = Gap < Own.Bytes ? Gap : Own.Bytes;
  const Address Chunks = (Own.Bytes - Head) / sizeof(Chunk);
  for (Address I = threadIdx.x; I < Chunks; I += blockDim.x)
    Visit(reinterpret_cast<Chunk *>(Own.First + Head)[I],
          reinterpret_cast<Chunk *>(Own.Second + Head)[I]);
  const Address Middle = Chunks * sizeof(Chunk);
  for (Address I = threadIdx.x; I < Own.Bytes - Middle; I += blockDim.x) {
    const Address At = I < Head ? I : I + Middle;
    Visit(Own.First[At], Own.Second[At]);
  }
}

extern "C" __global__ void save(const Span *Spans) {
  forEachPair(Spans, [](auto &First, auto &Second) { Second = First; });
}

// It writes nothing that is already right, as some memory is read-only.
extern "C" __global__ void restore(const Span *Spans) {
  forEachPair(Spans, [](auto &First, auto &Second) {
    if (First != Second)
      First = Second;
  });
}

extern "C" __global__ void compare(const Span *Spans, char *Differs) {
  bool Found = false;
  forEachPair(Spans,
              [&](auto &First, auto &Second) { Found |= First != Second; });
  if (Found)
    Differs[blockIdx.x] = 1;
}

// Marks the regions that a word of the spans points into. Bounds has the start
// and the end of each, in order.
extern "C" __global__ void scan(const Span *Spans, char *Reached,
                                const Address *Bounds, Address Regions) {
  const Span Own = Spans[blockIdx.x];
  const Address Start = reinterpret_cast<Address>(Own.First);
  for (Address At = -Start % 8 + 8 * threadIdx.x; At + 8 <= Own.Bytes;
       At += 8 * blockDim.x) {
    const Address Word = *reinterpret_cast<const Address *>(Own.First + At);
    if (Word < Bounds[0] || Word >= Bounds[2 * Regions - 1])
      continue;
    Address Low = 0;
    for (Address High = Regions; High - Low > 1;) {
      const Address Middle = (Low + High) / 2;
      (Bounds[2 * Middle] <= Word ? Low : High) = Middle;
    }
    if (Word < Bounds[2 * Low + 1])
      Reached[Low] = 1;
  }
}

// An edit that reads shared memory too early must not find there what the
// original has left.
extern "C" __global__ void scramble(Address Words) {
  extern __shared__ unsigned Shared[];
  for (Address I = threadIdx.x; I < Words; I += blockDim.x)
    static_cast<volatile unsigned *>(Shared)[I] = 0x7fedcba9;
}

// Keeps the GPU busy while the host queues what is to be timed.
extern "C" __global__ void spin(Address Clocks) {
  const Address Start = clock64();
  while (clock64() - Start < Clocks) {
  }
}
