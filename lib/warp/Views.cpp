#include "warp/Views.h"
#include "model/Divisions.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/Regex.h"

using namespace llvm;

namespace warplint {

namespace {

/// An integer that the host gives, in an argument or a small table.
bool isGiven(const Value *V) {
  if (V->Base)
    return false;
  const Value *Table =
      V->is(Op::Load) ? splitOffset(V->address()).first : nullptr;
  return V->is(Op::Argument) || (Table && Table->isLeaf() && Table->Base &&
                                 Table->Base->Owner->In != Space::Shared);
}

class ViewFinder {
public:
  ViewFinder(const KernelModel &Model, Algebra &Math, bool ReadsNames)
      : Model(Model), Math(Math), ReadsNames(ReadsNames) {}

  std::vector<View> run() {
    for (const Access &A : Model.Accesses)
      if (A.isIn(Space::Global))
        read(A);
    llvm::DenseSet<const Value *> Done;
    for (const auto &[Address, Strides] : Candidates)
      if (!Done.contains(Strides.back()) &&
          llvm::none_of(Strides,
                        [&](const Value *V) { return Outer.contains(V); })) {
        Done.insert(Strides.back());
        add(Address, Strides);
      }
    return std::move(Views);
  }

private:
  using Strides = llvm::SmallSetVector<const Value *, 4>;

  /// An address with no term that steps by one element has no fixed layout.
  void read(const Access &A) {
    Strides Found, Offsets;
    bool Steps = false;
    for (const auto &[Atoms, Factor] : Math.expand(A.Address).terms()) {
      auto Given = llvm::make_filter_range(
          llvm::map_range(Atoms, [&](unsigned Id) { return Math.atom(Id); }),
          isGiven);
      if (Atoms.size() == 1 && Math.atom(Atoms[0])->Base)
        continue;
      if (Given.empty())
        Steps |= !Atoms.empty() || !A.RecordBytes;
      else if (Factor % std::max<int64_t>(A.Width, 1) == 0)
        (Atoms.size() == 1 ? Offsets : Found).insert_range(Given);
    }
    // A stride that meets a constant index is a term by itself.
    for (const Value *V : Offsets)
      if (!Found.empty() &&
          (isCalledStride(V) ||
           (elementOf(V).first &&
            elementOf(V).first == elementOf(Found.back()).first)))
        Found.insert(V);
    // An index that is an argument is a factor too.
    if (llvm::any_of(Found, [&](const Value *V) { return isCalledStride(V); }))
      Found.remove_if([&](const Value *V) { return !isCalledStride(V); });
    Offsets.set_subtract(Found);
    if (Steps || (Found.size() > 1 && !Offsets.empty()))
      Outer.insert_range(Found);
    else if (!Found.empty())
      Candidates[A.Address] = Found;
  }

  std::string nameOf(const Value *V) const {
    const Name Known = Model.Names.lookup(V);
    std::string Text =
        (V->is(Op::Load) ? llvm::StringRef(V->address()->Base->Owner->Name)
         : Known.Field.empty() ? Known.Text
                               : Known.Field)
            .lower();
    // Tensor libraries all have such an array, and it means nothing else.
    return ReadsNames ||
                   (elementOf(V).first && StringRef(Text).contains("strides"))
               ? Text
               : "";
  }

  bool isCalledStride(const Value *V) const {
    const std::string Whole = nameOf(V);
    const StringRef Text = StringRef(Whole).rtrim('_');
    // A plural counts something, unless it names an array of them.
    if (Text.contains("step") &&
        (elementOf(V).first || !Text.contains("steps")))
      return true;
    // As BLAS has `incx`.
    return Text.contains("stride") || Text == "increment" ||
           (Text.starts_with("inc") &&
            Text.drop_front(3).ltrim('_').size() <= 1);
  }

  /// The array that \p V is an element of, and its place in that.
  std::pair<std::optional<int64_t>, int64_t> elementOf(const Value *V) const {
    if (V->is(Op::Argument))
      return {Model.Names.lookup(V).Array, V->Imm};
    const auto [Table, Offset] = splitOffset(V->address());
    return {-int64_t{Table->Id} - 1, Offset};
  }

  void add(const Value *Address, Strides All) {
    const Value *Any = All.back();
    auto Beside = [&](const Value *V) {
      return elementOf(V).first == elementOf(Any).first;
    };
    View &Found = Views.emplace_back();
    if (elementOf(Any).first && llvm::all_of(All, Beside)) {
      // A stride that meets an index of 0 is in no term.
      walk(Address, [&](const Value *V) {
        if (isGiven(V) && Beside(V))
          All.insert(V);
        return !V->is(Op::Load);
      });
      if (All.size() > 1 || isCalledStride(Any))
        Found.Innermost =
            *llvm::max_element(All, [&](const Value *A, const Value *B) {
              return elementOf(A).second < elementOf(B).second;
            });
    } else {
      Found.Innermost = All.size() > 1      ? innermostField(All)
                        : isOnlyStride(Any) ? Any
                                            : nullptr;
    }
    Found.Strides.assign(All.begin(), All.end());
    if (llvm::any_of(All, [&](const Value *V) {
          return V != Found.Innermost && isTestedForOne(V);
        }))
      Views.pop_back();
  }

  /// A parameter that is called just 'stride' belongs to no tensor.
  bool isOnlyStride(const Value *V) const {
    static const llvm::Regex Outward(
        "row|col|line|batch|outer|^(stride|step)$");
    const Name Known = Model.Names.lookup(V);
    const bool InRecord = !Known.Field.empty() && Known.Text != Known.Field;
    const std::string Text = nameOf(V);
    return isCalledStride(V) &&
           (!Outward.match(Text) ||
            (InRecord && (Text == "stride" || Text == "step")));
  }

  const Value *innermostField(const Strides &All) const {
    static const llvm::Regex Inner("col|inner|(^|_|s|stride|step)x_?$|^x_?st");
    if (!llvm::all_of(All, [&](const Value *V) {
          return V->is(Op::Argument) &&
                 parameterOf(V->Imm) == parameterOf(All.back()->Imm);
        }))
      return nullptr;
    for (const Value *V : All)
      if (Inner.match(nameOf(V)))
        return V;
    return *llvm::max_element(
        All, [](const Value *A, const Value *B) { return A->Imm < B->Imm; });
  }

  bool isTestedForOne(const Value *Stride) {
    if (!Tested) {
      Tested.emplace();
      for (const Value *V : Model.Graph.values())
        if (V->is(Op::Equal) && V->rhs()->isConstant(1))
          Tested->insert(V->lhs());
    }
    return Tested->contains(Stride);
  }

  const KernelModel &Model;
  Algebra &Math;
  const bool ReadsNames;
  std::vector<View> Views;
  llvm::MapVector<const Value *, Strides> Candidates;
  llvm::DenseSet<const Value *> Outer;
  std::optional<llvm::DenseSet<const Value *>> Tested;
};

/// Finds the loops that run from one load to that of the next element.
void findRowBounds(const KernelModel &Model, Algebra &Math, Layouts &Into) {
  for (const Loop *L : Model.Loops)
    walk(L->Continues, [&](const Value *Test) {
      if (!Test->is(Op::Less))
        return Test->is(Op::LogicalAnd) || Test->is(Op::Not);
      SmallVector<const Value *, 2> Ends;
      const Polynomial Length =
          Math.expand(Test->rhs()) + Math.expand(Test->lhs()) * -1;
      for (const auto &[Atoms, Factor] : Length.terms())
        if (Atoms.size() == 1 && Math.atom(Atoms[0])->is(Op::Load) &&
            Model.variation(Math.atom(Atoms[0])) == Variation::Thread)
          Ends.push_back(Math.atom(Atoms[0])->address());
      if (Ends.size() != 2)
        return false;
      const int64_t Gap =
          std::abs((Math.expand(Ends[0]) + Math.expand(Ends[1]) * -1)
                       .constant()
                       .value_or(0) %
                   CacheLineBytes);
      if (Gap == 4 || Gap == 8)
        Into.RowBounds[Ends[0]] = Into.RowBounds[Ends[1]] = Gap;
      return false;
    });
}

Layouts findLayouts(const KernelModel &Model) {
  Algebra Math(Model);
  Layouts Found;
  Found.Views = ViewFinder(Model, Math, /*ReadsNames=*/true).run();
  Found.NamelessViews = ViewFinder(Model, Math, /*ReadsNames=*/false).run();
  findRowBounds(Model, Math, Found);
  return Found;
}

} // namespace

const Layouts &layoutsOf(const KernelModel &Model) {
  return Model.analysis<findLayouts>();
}

SmallVector<const Value *, 2> unitStrides(ArrayRef<View> Views,
                                          const Launch &L) {
  auto In = [](const auto &Slots, const Value *V) {
    const auto It = V->is(Op::Argument) ? Slots.find(V->Imm) : Slots.end();
    return It == Slots.end() ? std::nullopt : std::optional(It->second);
  };
  SmallVector<const Value *, 2> Units;
  for (const View &Each : Views) {
    const Value *Innermost = Each.Innermost;
    if (llvm::all_of(Each.Strides,
                     [&](const Value *V) { return In(L.Strides, V); }))
      Innermost =
          *llvm::max_element(Each.Strides, [&](const Value *A, const Value *B) {
            // A loop that copies them shows no dimension but by their order.
            return std::pair(In(L.Strides, A), A->Imm) <
                   std::pair(In(L.Strides, B), B->Imm);
          });
    if (Innermost && !In(L.Arguments, Innermost) &&
        llvm::none_of(Each.Strides,
                      [&](const Value *V) { return In(L.Arguments, V) == 1; }))
      Units.push_back(Innermost);
  }
  return Units;
}

Polynomial AddressAlgebra::expandOnce(const Value *V) {
  if (Config.valueOf(V) == 1)
    return {1, {}};
  if (quotientBehind(V))
    return {1, {V->Id}};
  if (V->is(Op::AfterLoop) &&
      (V->Base || Model.variation(V->InLoop->Continues) <= Variation::Block))
    return expand(V->operand());
  if (V->is(Op::Min) || V->is(Op::Max) ||
      (V->is(Op::Select) && V->condition()->is(Op::Less))) {
    const auto [A, B] = V->is(Op::Select) ? std::pair(V->ifTrue(), V->ifFalse())
                                          : std::pair(V->lhs(), V->rhs());
    if ((Model.variation(A) <= Variation::Block) !=
        (Model.variation(B) <= Variation::Block))
      return expand(Model.variation(A) <= Variation::Block ? B : A);
  }
  return Algebra::expandOnce(V);
}

} // namespace warplint
