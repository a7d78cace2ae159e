#include "ast/SourceQueries.h"
#include "checks/wrong-stream/PassStream.h"
#include "engine/KernelCheck.h"
#include "engine/Wording.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace warplint {
namespace {

class WrongStreamCheck : public KernelCheck {
public:
  using KernelCheck::KernelCheck;

private:
  void checkHost(ArrayRef<const FunctionDecl *> Functions,
                 const ParseLog &Log) override {
    DefaultStreams Streams(Functions);
    // What did not compile may be what orders the work.
    for (const FunctionDecl *Function : Functions)
      if (Function->getBody() && !isLambdaCallOperator(Function) &&
          !Log.errorIn(*Function))
        if (const std::optional<StrayWork> Found = Streams.strayIn(*Function))
          report(describe(*Found, *Function));
  }

  Warning describe(const StrayWork &Found, const FunctionDecl &Function) {
    const ASTContext &Context = Function.getASTContext();
    auto At = [&](SourceLocation Where) {
      return Context.getSourceManager().getFileLoc(Where);
    };
    const CallExpr &First = *Found.Work.front().Call;
    const bool Launches = isa<CUDAKernelCallExpr>(First);
    const std::string Name = Function.getNameAsString();
    Warning W;
    W.Function = W.Kernel = &Function;
    W.Identity = At(Function.getLocation());
    for (const StreamWork &Work : Found.Work)
      W.Sites.push_back(At(Work.Call->getBeginLoc()));
    W.Location = W.Sites.front();
    W.Size["calls"] = std::set(W.Sites.begin(), W.Sites.end()).size();
    W.Message = formatv("this {0} goes to the default stream, and not to ",
                        Launches ? "launch" : "call");
    const std::string Effect =
        "; if it is non-blocking the two are not ordered, "
        "and otherwise all streams wait";
    if (Found.Parameter) {
      W.Message += "'" + Found.Parameter->getNameAsString() + "'";
      W.note(At(Found.Parameter->getLocation()),
             "'" + Name + "' is given that stream" + Effect);
    } else if (Found.Used) {
      W.Message += "the stream that has its buffer";
      W.note(At(Found.Used->getBeginLoc()), "that is this stream" + Effect);
    } else {
      W.Message += "PyTorch's current stream";
      W.note(W.Identity, "the tensors of '" + Name +
                             "' belong to that, which is another one under "
                             "torch.cuda.stream and in a CUDA graph");
    }
    W.note(W.Location, Found.Parameter || Found.Used
                           ? "pass the stream"
                           : "pass c10::cuda::getCurrentCUDAStream()");
    W.Repair = passStream(Found, Function, written());
    return W;
  }
};

} // namespace

WARPLINT_DEFINE_CHECK(WrongStreamCheck)

} // namespace warplint
