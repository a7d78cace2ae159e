#include "model/Summary.h"
#include "ast/Instantiations.h"
#include "llvm/ADT/DenseSet.h"

using namespace llvm;

namespace warplint {

namespace {

constexpr size_t MaxNodes = 8192;

class Summarizer {
public:
  explicit Summarizer(const KernelModel &Model) : Model(Model) {
    for (const auto &[I, L] : enumerate(Model.Loops))
      Loops[L] = I;
    for (const Access &A : Model.Accesses)
      if (A.isLoad())
        Loads[A.Data] = &A;
      else
        Written.insert(A.Target);
  }

  std::optional<FunctionSummary> run() {
    // The first pass finds the values that the second numbers.
    listEvents();
    while (!Pending.empty())
      if (const Value *V = Pending.pop_back_val(); isFollowed(V))
        for (const Value *Operand : V->operands())
          place(Operand);
    if (Places.size() > MaxNodes)
      return std::nullopt;
    for (const auto &[I, Entry] : enumerate(Places))
      Entry.second = I;
    Result = {};
    for (const auto &[Id, Place] : Places)
      Result.Nodes.push_back(nodeFor(Model.Graph.values()[Id], Place));
    listEvents();
    return std::move(Result);
  }

private:
  using Event = FunctionSummary::Event;

  int64_t place(const Value *V) {
    if (!V)
      return FunctionSummary::None;
    const auto [It, New] = Places.try_emplace(V->Id);
    if (New)
      Pending.push_back(V);
    return It->second;
  }

  int64_t name(std::string Text) {
    Result.Names.push_back(std::move(Text));
    return Result.Names.size() - 1;
  }

  bool isFollowed(const Value *V) const {
    if (V->is(Op::Address))
      return V->Base->Owner->In == Space::Global;
    if (V->is(Op::Load))
      return Loads.contains(V) && !Written.contains(Loads.lookup(V)->Target);
    return !V->is(Op::Element) && !V->is(Op::Update) && !V->is(Op::Opaque) &&
           (!V->InLoop || Loops.contains(V->InLoop));
  }

  FunctionSummary::Node nodeFor(const Value *V, int64_t Place) {
    if (!isFollowed(V))
      return {static_cast<int64_t>(Op::Opaque),
              static_cast<int64_t>(
                  std::max(Model.variation(V), Variation::Thread))};
    FunctionSummary::Node N{static_cast<int64_t>(V->Kind), V->Imm};
    transform(V->operands(), N.Operands.begin(),
              [&](const Value *Operand) { return place(Operand); });
    N.InLoop = Loops.lookup_or(V->InLoop, FunctionSummary::None);
    // Their tags are addresses in this process.
    if (V->is(Op::Pure) || V->is(Op::Literal))
      N.Imm = Place;
    if (V->is(Op::Address))
      N.Imm = name(V->Base->Owner->Name);
    if (V->is(Op::Load)) {
      N.Bytes = Loads.lookup(V)->Bytes;
      N.IsPointer = V->Base != nullptr;
    }
    return N;
  }

  void listEvents() {
    std::multimap<unsigned, Event> ByOrder;
    for (const auto &[I, L] : enumerate(Model.Loops)) {
      const auto Which = static_cast<int64_t>(I);
      place(L->Counter);
      ByOrder.insert({L->At.Order,
                      {Event::EnterLoop, Which, place(L->Continues),
                       place(L->At.Guard), L->TestsLast}});
      ByOrder.insert({L->End, {Event::LeaveLoop, Which}});
    }
    for (const Access &A : Model.Accesses)
      if (A.isIn(Space::Global) && Model.isLive(A))
        ByOrder.insert({A.At.Order,
                        {Event::Access, static_cast<int64_t>(A.Kind),
                         place(A.Address), place(A.At.Guard), A.Width}});
    for (const ExternalCall &Call : Model.ExternalCalls)
      if (Call.Callee) {
        for (const auto &[Slot, V] : Call.Arguments)
          ByOrder.insert({Call.At.Order, {Event::Argument, Slot, place(V)}});
        ByOrder.insert({Call.At.Order,
                        {Event::Call, name(symbolOf(*Call.Callee)),
                         FunctionSummary::None, place(Call.At.Guard)}});
      }
    append_range(Result.Events, make_second_range(ByOrder));
    Result.Result = place(Model.Result);
  }

  const KernelModel &Model;
  FunctionSummary Result;
  /// By Id, so that operands come before their users.
  std::map<unsigned, int64_t> Places;
  SmallVector<const Value *> Pending;
  DenseMap<const Loop *, int64_t> Loops;
  DenseMap<const Value *, const Access *> Loads;
  DenseSet<const Object *> Written;
};

/// Writes or reads a list of plain records, after its length.
template <typename T> void put(std::string &Out, ArrayRef<T> List) {
  static_assert(std::has_unique_object_representations_v<T>);
  Out += std::to_string(List.size()) + " ";
  Out.append(reinterpret_cast<const char *>(List.data()),
             List.size() * sizeof(T));
}

template <typename T> std::vector<T> take(StringRef &In) {
  size_t Count = 0;
  In.consumeInteger(10, Count);
  In.consume_front(" ");
  std::vector<T> List(std::min(Count, In.size() / sizeof(T)));
  copy(In.take_front(List.size() * sizeof(T)),
       reinterpret_cast<char *>(List.data()));
  In = In.drop_front(List.size() * sizeof(T));
  return List;
}

/// One number of a launch.
struct Entry {
  enum : int64_t { Grid, Block, Argument, Stride, Borrowed, Typical };
  int64_t Of, Place, Number;
};

} // namespace

std::optional<FunctionSummary> summarize(const KernelModel &Function) {
  return Summarizer(Function).run();
}

std::string encode(const FunctionSummary &Summary) {
  std::string Out;
  put<FunctionSummary::Node>(Out, Summary.Nodes);
  put<FunctionSummary::Event>(Out, Summary.Events);
  put<int64_t>(Out, Summary.Result);
  for (const std::string &Text : Summary.Names)
    Out += Text + "\n";
  return Out;
}

FunctionSummary decodeFunction(StringRef Bytes) {
  FunctionSummary Summary;
  Summary.Nodes = take<FunctionSummary::Node>(Bytes);
  Summary.Events = take<FunctionSummary::Event>(Bytes);
  for (const int64_t Place : take<int64_t>(Bytes))
    Summary.Result = Place;
  for (; !Bytes.empty(); Bytes = Bytes.split('\n').second)
    Summary.Names.push_back(Bytes.split('\n').first.str());
  return Summary;
}

std::string encode(ArrayRef<Launch> Launches) {
  std::string Out;
  for (const Launch &L : Launches) {
    std::vector<Entry> Entries;
    for (const int64_t Axis : {0, 1, 2})
      for (const auto &[Of, Size] : {std::pair{Entry::Grid, L.Grid[Axis]},
                                     {Entry::Block, L.Block[Axis]}})
        if (Size)
          Entries.push_back({Of, Axis, *Size});
    for (const auto &[Slot, Number] : L.Arguments)
      Entries.push_back({Entry::Argument, Slot, Number});
    for (const auto &[Slot, Dimension] : L.Strides)
      Entries.push_back({Entry::Stride, Slot, Dimension});
    for (const int64_t Parameter : L.Borrowed)
      Entries.push_back({Entry::Borrowed, Parameter, 0});
    Entries.push_back({Entry::Typical, 0, L.Typical});
    put<Entry>(Out, Entries);
  }
  return Out;
}

std::vector<Launch> decodeLaunches(StringRef Bytes) {
  std::vector<Launch> Launches;
  while (!Bytes.empty()) {
    Launch &L = Launches.emplace_back();
    for (const auto &[Of, Place, Number] : take<Entry>(Bytes))
      if (Of <= Entry::Block)
        (Of == Entry::Grid ? L.Grid : L.Block)[Place] = Number;
      else if (Of == Entry::Borrowed)
        L.Borrowed.insert(Place);
      else if (Of == Entry::Typical)
        L.Typical = Number;
      else
        (Of == Entry::Argument ? L.Arguments : L.Strides)[Place] = Number;
  }
  return Launches;
}

} // namespace warplint
