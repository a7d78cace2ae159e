#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "nvcc/LocalArrays.h"
#include "nvcc/StackFrame.h"
#include "clang/AST/ASTContext.h"

namespace warplint {
namespace {

/// Less of a frame that nothing explains is left alone.
constexpr int64_t LeastFrameBytes = 64;

class RegisterSpillCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkKernel(const KernelModel &Model) override {
    if (!Model.Machine || !Model.Machine->FrameBytes)
      return;
    const Compiled &Code = *Model.Machine;
    int64_t Left = Code.FrameBytes - otherFrameBytes(Model);
    for (const LocalArray &A : localArraysOf(Model)) {
      // That array's own warning has the cause.
      if (A.Why == LocalArray::Cause::Spill)
        return;
      Left -=
          A.Why == LocalArray::Cause::NeverRead ? 0 : A.Storage->Whole.Bytes;
    }
    if (!Code.SpillStores && Left < LeastFrameBytes)
      return;

    const clang::SourceManager &Sources =
        Model.Kernel->getASTContext().getSourceManager();
    Warning W;
    W.Subject = Model.Kernel->getNameAsString();
    W.Location = Sources.getFileLoc(Model.Kernel->getLocation());
    W.Sites = {W.Location, Sources.getFileLoc(Model.Kernel->getEndLoc())};
    if (Code.SpillStores)
      describeSpills(W, Model);
    else
      describeFrame(W, Left);
    report(std::move(W));
  }

  static void describeSpills(Warning &W, const KernelModel &Model) {
    const Compiled &Code = *Model.Machine;
    W.Message =
        formatv("ptxas spills {0} of '{1}' to local memory, as it has only {2}",
                counted(Code.SpillStores, "byte"), W.Subject,
                counted(Code.Registers, "register"));
    W.Size["bytes"] = Code.SpillStores;
    noteLargestArray(W, Model);
    const bool Capped = Model.MaxRegisters < MaxThreadRegisters;
    W.advise(
        W.Location,
        Capped
            ? formatv("raise the limit of {0} registers: ask __launch_bounds__ "
                      "for fewer blocks, or raise __maxnreg__ or -maxrregcount",
                      Model.MaxRegisters)
                  .str()
            : "keep fewer values live at once: give each thread a smaller "
              "tile, unroll less, or split the kernel",
        Remedy{Remedy::Kind::Registers});
    // Below any limit, ptxas has traded the spills for more resident warps.
    if (Code.Registers + WarpSize / 4 <=
        std::min(Model.MaxRegisters, MaxThreadRegisters))
      W.Basis.Doubt = "ptxas chose them over using more registers";
  }

  static void noteLargestArray(Warning &W, const KernelModel &Model) {
    const Object *Largest = nullptr;
    for (const Object &O : Model.Objects)
      if (O.In == Space::Local && O.HasArray && O.Variable &&
          !clang::isa<clang::ParmVarDecl>(O.Variable) && !O.Scope->InLibrary &&
          (!Largest || O.Whole.Bytes > Largest->Whole.Bytes))
        Largest = &O;
    if (Largest && Largest->Whole.Bytes >= LeastFrameBytes)
      W.note(
          declaredAt(*Largest->Variable),
          formatv("its largest array, '{0}', takes up to {1}",
                  Largest->Variable->getName(),
                  counted(Largest->Whole.Bytes / RegisterBytes, "register")));
  }

  static void describeFrame(Warning &W, int64_t Bytes) {
    W.Message = formatv(
        "ptxas gives '{0}' {1} of stack that no array or spill explains",
        W.Subject, counted(Bytes, "byte"));
    W.Size["bytes"] = Bytes;
    W.note(W.Location, "look for a call that is not inlined, recursion, or a "
                       "variable whose address is kept");
    if (Bytes <= DefaultStackBytes)
      W.Basis.Doubt = "it may be off the kernel's usual path";
    else
      W.note(W.Location, "the driver reserves a frame of over 1 KiB for every "
                         "thread that the GPU can hold");
  }
};

} // namespace

WARPLINT_DEFINE_CHECK(RegisterSpillCheck)

} // namespace warplint
