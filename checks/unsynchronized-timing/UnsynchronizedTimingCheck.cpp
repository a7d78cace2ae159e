#include "checks/unsynchronized-timing/Wait.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "host/HostTiming.h"

namespace warplint {
namespace {

class UnsynchronizedTimingCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkHost(llvm::ArrayRef<const clang::FunctionDecl *> Functions,
                 const ParseLog &Log) override {
    HostTiming Timing(Log);
    for (const clang::FunctionDecl *Function : Functions)
      for (const UnwaitedLaunch &Found : Timing.unwaitedIn(*Function))
        report(describe(Found, *Function));
  }

  Warning describe(const UnwaitedLaunch &Found,
                   const clang::FunctionDecl &Function) {
    auto At = [&](const clang::Stmt *S) {
      return Function.getASTContext().getSourceManager().getFileLoc(
          S->getBeginLoc());
    };
    Warning W;
    W.Function = &Function;
    W.Kernel = Found.Kernel ? Found.Kernel : &Function;
    W.Subject = Found.Kernel ? Found.Kernel->getNameAsString() : "";
    W.Location = W.Identity = At(Found.Stop);
    W.Sites = {W.Location};
    W.Message = formatv("this clock is read without waiting for {0}, so it "
                        "times the launch and not the kernel",
                        Found.Kernel ? "'" + W.Subject + "'" : "the device");
    W.note(At(Found.Start), "the interval starts here");
    W.note(At(Found.Launch), "this launch returns at once");
    W.note(W.Location,
           "call cudaDeviceSynchronize() first, or time with CUDA events");
    // A destructor's read has no statement of its own.
    if (!clang::isa<clang::DeclStmt>(Found.Stop))
      W.Repair = waitBefore(*Found.StopStatement, Function, written());
    return W;
  }
};

} // namespace

WARPLINT_DEFINE_CHECK(UnsynchronizedTimingCheck)

} // namespace warplint
