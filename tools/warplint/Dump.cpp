// `warplint dump`: the model of each kernel, and what each fix gains.

#include "engine/Dump.h"
#include "cost/Estimator.h"
#include "driver/LintProject.h"
#include "driver/Loading.h"
#include "driver/Settings.h"
#include "finding/Sources.h"
#include "frontend/Parse.h"
#include "interpret/Trials.h"
#include "interpret/Unit.h"
#include "nvcc/Unrolling.h"
#include "support/Paths.h"
#include "tools/warplint/Commands.h"
#include "warp/Views.h"
#include "clang/AST/ASTContext.h"
#include "clang/Frontend/FrontendAction.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace warplint {

namespace {

/// What starts the line of anything that could not be analysed.
constexpr llvm::StringLiteral Gap = "not analysed: ";

class DumpAction : public ASTFrontendAction {
public:
  DumpAction(const Job &Input, const Options &Given, raw_ostream &Out)
      : Input(Input), Given(Given), Out(Out) {}

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler,
                                                 StringRef) override {
    Log = ParseLog::attach(Compiler.getPreprocessor());
    return skipHostBodies(std::make_unique<ASTConsumer>());
  }

  bool isWanted(StringRef Name) const {
    return Given.Operand.empty() || Name == Given.Operand;
  }

  bool isWanted(const FunctionDecl &Kernel) const {
    const SourceManager &Sources = getCompilerInstance().getSourceManager();
    const std::string File = canonicalPath(
        Sources.getFilename(Sources.getFileLoc(Kernel.getLocation())),
        Input.directory());
    return (isWanted(Kernel.getNameAsString()) ||
            isWanted(Kernel.getQualifiedNameAsString())) &&
           (Input.OnlyFor.empty() || llvm::is_contained(Input.OnlyFor, File));
  }

  void dump(const FunctionDecl &Kernel, Unit &Source) {
    llvm::Expected<std::unique_ptr<KernelModel>> Model =
        Source.buildModel(Kernel);
    if (!Model) {
      Out << Gap << "kernel " << Kernel << ": "
          << llvm::toString(Model.takeError()) << "\n";
      return;
    }
    analyseLoops(**Model);
    findLayouts(**Model);
    WrittenCode Code(Kernel.getASTContext(),
                     getCompilerInstance().getPreprocessor());
    dumpKernel(**Model, Given.Run.Target ? *Given.Run.Target : gpuOf(Code),
               Out);
  }

  void EndSourceFileAction() override {
    for (const ParseError &Header : Log->MissingHeaders)
      Out << Gap << "header '" << Header.Message << "' was not found\n";
    for (const ParseError &Error :
         llvm::concat<ParseError>(Log->UnreadFiles, Log->Refusals))
      Out << Gap << Error.Message << "\n";
    Unit Source(getCompilerInstance().getASTContext(), *Log,
                Given.Run.SystemHeaders);
    for (const Unit::Kernel &K : Source.kernels())
      if (isWanted(*K.Function))
        dump(*K.Function, Source);
    for (const Unit::LostKernel &Lost : Source.lostKernels())
      if (isWanted(Lost.Name))
        Out << Gap << "kernel " << Lost.Name << ": " << Lost.Reason << "\n";
    for (const FunctionDecl *Template : Source.unusedTemplates())
      if (isWanted(*Template)) {
        const FunctionDecl *Tried =
            tryTemplate(*Template, getCompilerInstance().getSema()).Instance;
        Out << "kernel template " << *Template << " is never instantiated, and "
            << (Tried ? "is tried with likely arguments\n"
                      : "so has no model\n");
        if (Tried)
          dump(*Tried, Source);
      }
  }

  const Job &Input;
  const Options &Given;
  raw_ostream &Out;
  std::shared_ptr<ParseLog> Log;
};

std::string dumpUnit(const Job &Input, const Options &Given) {
  std::string Text;
  llvm::raw_string_ostream Out(Text);
  IgnoringDiagConsumer Ignored;
  DumpAction Action(Input, Given, Out);
  if (const auto Compiler = makeCompiler(
          Input, "", llvm::vfs::createPhysicalFileSystem(), Ignored))
    Compiler->ExecuteAction(Action);
  else
    Out << Gap << "Clang rejects the command\n";
  return Text;
}

void printGain(const Finding &F, const Sources &Files) {
  const Estimate &E = F.Pays;
  llvm::outs() << printable(
                      llvm::formatv(
                          "fix '{0}' for {1} at {2}: {3:F2}x{4}", E.Remedy,
                          F.Check, Files.place(F.At), E.Gain,
                          E.Alone > 0 ? ", after the kernel's other fixes" : "")
                          .str())
               << "\n";
  for (const Estimate::Unit &U :
       llvm::concat<const Estimate::Unit>(ArrayRef(E.Total), E.Units))
    if (U.Before + U.After > 0)
      llvm::outs() << llvm::formatv(
          "  {0,10:F1} us, then {1,10:F1} us for {2}\n", U.Before, U.After,
          U.Name);
}

llvm::Error printGains(std::vector<Job> Jobs, Options Given) {
  Given.Run.Pedantic = true;
  llvm::Expected<Report> Linted = lintProject(std::move(Jobs), Given.Run);
  if (!Linted)
    return Linted.takeError();
  const Sources Files(canonicalPath("."));
  const StringRef Wanted =
      StringRef(Given.Operand).substr(Given.Operand.rfind(':') + 1);
  for (const Finding &F : Linted->Findings)
    if (F.Pays.Gain > 0 &&
        (Wanted.empty() || llvm::is_contained(F.Kernels, Wanted)))
      printGain(F, Files);
  return llvm::Error::success();
}

} // namespace

llvm::Expected<ExitStatus> runDump(const Options &Given) {
  llvm::Expected<Project> Loaded = loadProject(Given.Run);
  if (!Loaded)
    return Loaded.takeError();
  Settings All(Given.Run);
  llvm::erase_if(Loaded->Jobs,
                 [](const Job &Input) { return isPython(Input.File); });
  if (Loaded->Jobs.empty())
    return llvm::createStringError(
        "dump reads neither Python nor excluded files");
  const std::vector<Job> &Jobs = Loaded->Jobs;
  for (const Job &Input : Jobs) {
    llvm::Expected<const Settings::Chosen &> Own = All.forFile(Input.File);
    if (!Own)
      return Own.takeError();
    if (!Input.Problem.empty())
      return llvm::createStringError(Input.Problem);
  }

  std::vector<std::string> Texts(Jobs.size());
  runWorkers(
      Jobs.size(), Given.Run.Limits,
      [&](size_t I) { return dumpUnit(Jobs[I], Given); },
      [&](size_t I, llvm::Expected<std::string> Text) {
        Texts[I] = Text ? std::move(*Text)
                        : (Gap + Jobs[I].File + ": " +
                           llvm::toString(Text.takeError()) + "\n")
                              .str();
      });
  const std::string Whole = llvm::join(Texts, "");
  if (Whole.empty())
    return llvm::createStringError(
        Given.Operand.empty()
            ? "there is no kernel in those files"
            : "there is no kernel '" + Given.Operand + "' in those files");
  ExitStatus Status = Clean;
  for (const StringRef Line : llvm::split(StringRef(Whole).drop_back(), '\n')) {
    llvm::outs() << printable(Line) << "\n";
    Status = Line.starts_with(Gap) ? Trouble : Status;
  }
  if (llvm::Error Failure = printGains(Loaded->Jobs, Given))
    return std::move(Failure);
  return Status;
}

} // namespace warplint
