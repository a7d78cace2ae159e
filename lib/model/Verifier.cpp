#include "model/Verifier.h"

namespace warplint {

namespace {

class Verifier {
public:
  explicit Verifier(const KernelModel &Model) : Model(Model) {}

  /// The first invariant that fails, or "".
  llvm::StringRef run() {
    const size_t Count = Model.Graph.values().size();
    expect(Model.Variations.size() == Count && Model.Live.size() == Count &&
               Model.LiveAccesses.size() == Model.Accesses.size(),
           "every value and access has its liveness and variation");
    if (!Failed.empty())
      return Failed;
    for (const auto &[Id, V] : llvm::enumerate(Model.Graph.values()))
      verify(*V, Id);
    for (const Loop *L : Model.Loops)
      verify(*L);
    for (const Access &A : Model.Accesses)
      verify(A);
    verifyList(Model.Accesses);
    verifyList(Model.Works);
    verifyList(Model.Effects);
    verifyList(Model.Syncs);
    verifyList(Model.Assignments);
    verifyList(Model.AlignmentHints);
    verifyList(Model.Unknowns);
    return Failed;
  }

private:
  void expect(bool Holds, llvm::StringRef Invariant) {
    if (!Holds && Failed.empty())
      Failed = Invariant;
  }

  void verify(const Value &V, size_t Id) {
    expect(V.Id == Id, "a value's Id is its place in the graph");
    for (const Value *Operand : V.operands()) {
      if (!Operand)
        continue;
      expect(Operand->Id < V.Id || V.is(Op::Phi),
             "operands are older than their users");
      expect(!Model.isLive(&V) || Model.isLive(Operand),
             "what a live value needs is live");
    }
    if (V.isBinary())
      expect(V.lhs() && V.rhs(), "an operator has two operands");
    if (V.is(Op::Guard))
      expect(V.Imm == (V.outerGuard() ? V.outerGuard()->Imm : 0) + 1,
             "a guard is one deeper than its outer guard");
    if (V.is(Op::Phi) || V.is(Op::Counter) || V.is(Op::AfterLoop))
      expect(V.InLoop, "a value that a loop changes names that loop");
    expect(!V.Forks || V.is(Op::Select), "only a choice forks a pointer");
  }

  void verify(const Point &P) {
    expect(P.Node && P.In, "a point has a statement and a frame");
    expect(!P.Guard || P.Guard->is(Op::Guard), "a point's guard is a Guard");
    expect(!P.InLoop || P.InLoop->contains(P), "a point lies within its loop");
  }

  void verify(const Loop &L) {
    verify(L.At);
    expect(L.Counter && L.Counter->InLoop == &L && L.Continues,
           "a loop has its own counter, and a test");
    expect(!L.ExactTrips || L.MaxTrips, "an exact trip count is known");
  }

  void verify(const Access &A) {
    expect(A.Data && !A.Address->Forks, "an access has data and one address");
    expect(A.Target == (A.Address->Base ? A.Address->Base->Owner : nullptr),
           "an access's target is what its address points into");
    expect(A.Width <= A.Bytes && A.Width <= MaxAccessBytes,
           "an access is no wider than one instruction");
  }

  template <typename T> void verifyList(const std::vector<T> &List) {
    unsigned Before = 0;
    for (const T &Item : List) {
      verify(Item.At);
      expect(std::exchange(Before, Item.At.Order) <= Item.At.Order,
             "lists are in program order");
    }
  }

  const KernelModel &Model;
  llvm::StringRef Failed;
};

} // namespace

bool isWellFormed(const KernelModel &Model, llvm::raw_ostream &Out) {
  const llvm::StringRef Failed = Verifier(Model).run();
  if (!Failed.empty())
    Out << "this does not hold of the model: " << Failed << "\n";
  return Failed.empty();
}

} // namespace warplint
