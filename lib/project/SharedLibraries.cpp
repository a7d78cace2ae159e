#include "project/SharedLibraries.h"
#include "project/Paths.h"
#include "llvm/ADT/BitVector.h"
#include <map>
#include <set>

using namespace llvm;

namespace warplint {
namespace {

/// Time is counted in bytes of source. Writing a header takes this many times
/// as long as parsing it.
constexpr double WritingCost = 1.5;
/// That a header under an `#if` is read.
constexpr double Chance = 0.25;
/// Below this, a header is not worth a place in a recipe.
constexpr double LeastBytes = 100'000;
/// To start a layer, however little it holds.
constexpr double LayerCost = 200'000;

/// Some files, by number: all that may be read, and those that are likely to.
struct Closure {
  BitVector Possible, Likely;

  void add(const Closure &More) {
    Possible |= More.Possible;
    Likely |= More.Likely;
  }
};

class Chooser {
public:
  Chooser(MutableArrayRef<LibraryUser> Users, const Arguments &Folders,
          IncludeScanner &Scanner)
      : Users(Users), Folders(Folders), Scanner(Scanner) {
    for (const char *Name :
         {"include/nvcc_prelude.h", "include/nvcc_dialect.h"}) {
      const BitVector Prelude =
          numbered(Scanner.closureIn(dataPath(Name), Folders, false));
      for (const unsigned File : Prelude.set_bits())
        Bytes[File] = 0;
    }
  }

  void run() {
    for (const LibraryUser &User : Users) {
      for (const std::string &Name : User.Names)
        learn(Name, Folders);
      for (const std::string &Name : User.Vendored)
        learn(Name, User.Folders);
    }
    BitVector Members(Users.size());
    for (const auto &[N, User] : enumerate(Users)) {
      const Closure All = reachedBy(User);
      for (auto &[Key, H] : Headers)
        H.Users[N] = reaches(All, H) &&
                     (Key.second == Folders || Key.second == User.Folders);
      Otherwise.push_back(
          weight({numbered(User.Otherwise), numbered(User.OtherwiseLikely)}));
      Members[N] = weight(All) > Otherwise.back();
    }
    extend({}, {}, Members);
  }

private:
  struct Header {
    std::string Name;
    unsigned File = 0;
    /// With itself.
    Closure Reads;
    /// The users that include it, perhaps through another.
    BitVector Users;
  };

  /// Parts \p Members, who share \p Layers and so \p Have, by what each should
  /// have next.
  void extend(const std::vector<Arguments> &Layers, const Closure &Have,
              BitVector Members) {
    if (!Layers.empty())
      for (const unsigned N : Members.set_bits())
        if (weight(Have) > Otherwise[N])
          Users[N].Layers = Layers;
    const size_t All = Members.count();
    while (const Header *Next = choose(Have, Members)) {
      const BitVector Part = usersAmong(Members, *Next);
      std::vector<Arguments> Deeper = Layers;
      if (Layers.empty() || Part.count() < All)
        Deeper.emplace_back();
      Deeper.back().push_back(Next->Name);
      Closure More = Have;
      More.add(Next->Reads);
      extend(Deeper, More, Part);
      Members.reset(Part);
    }
  }

  /// A header that some users could have next, and what it would add.
  struct Option {
    const Header *Adds = nullptr;
    BitVector Users;
    double Weight = 0;

    double gain() const {
      return (static_cast<double>(Users.count()) - WritingCost) * Weight;
    }
  };

  /// Whatever comes later is precompiled once on each branch, so this is the
  /// largest header. Where more units have a part of it, that part comes first,
  /// unless it would part the users of a larger one.
  const Header *choose(const Closure &Have, const BitVector &Members) const {
    std::vector<Option> Options;
    for (const Header &H : make_second_range(Headers)) {
      Option O{&H, usersAmong(Members, H)};
      if (O.Users.count() > 1 && !reaches(Have, H))
        O.Weight = weight(H.Reads, Have);
      if (O.Weight >= LeastBytes && O.gain() > LayerCost)
        Options.push_back(std::move(O));
    }
    if (Options.empty())
      return nullptr;
    llvm::sort(Options, [](const Option &A, const Option &B) {
      return std::tie(B.Weight, A.Adds->Name) <
             std::tie(A.Weight, B.Adds->Name);
    });
    const Option *Best = &Options.front();
    for (const Option &Part : Options) {
      BitVector Joining = Part.Users;
      Joining.reset(Best->Users);
      if (Joining.any() && reaches(Best->Adds->Reads, *Part.Adds) &&
          none_of(Options, [&](const Option &Other) {
            return Other.Weight > Part.Weight &&
                   Other.Users.anyCommon(Joining) &&
                   Other.Users.test(Part.Users);
          }))
        Best = &Part;
    }
    return Best->Adds;
  }

  static BitVector usersAmong(BitVector Members, const Header &H) {
    return std::move(Members &= H.Users);
  }

  BitVector numbered(const StringSet<> &Files) {
    BitVector Result;
    for (const StringRef File : Files.keys()) {
      const auto [It, New] = Numbers.try_emplace(File, Bytes.size());
      if (New)
        Bytes.push_back(static_cast<double>(Scanner.sizeOf(File)));
      Result.resize(Bytes.size());
      Result.set(It->second);
    }
    return Result;
  }

  double bytes(BitVector Files, const BitVector &Except) const {
    double Sum = 0;
    for (const unsigned File : Files.reset(Except).set_bits())
      Sum += Bytes[File];
    return Sum;
  }

  double weight(const Closure &Files, const Closure &Except = {}) const {
    return Chance * bytes(Files.Possible, Except.Possible) +
           (1 - Chance) * bytes(Files.Likely, Except.Likely);
  }

  void learn(const std::string &Name, const Arguments &In) {
    if (!Seen.emplace(Name, In).second)
      return;
    const std::string Path = Scanner.resolve("<" + Name, "", In);
    if (Path.empty())
      return;
    const BitVector Itself = numbered({Path});
    Header H{Name,
             static_cast<unsigned>(Itself.find_first()),
             {Itself, Itself},
             BitVector(Users.size())};
    H.Reads.add({numbered(Scanner.closureIn(Path, In, false)),
                 numbered(Scanner.closureIn(Path, In, true))});
    if (bytes(H.Reads.Possible, {}) >= LeastBytes && Bytes[H.File] > 0)
      Headers[{Name, In}] = std::move(H);
  }

  static bool reaches(const Closure &Files, const Header &H) {
    return H.File < Files.Likely.size() && Files.Likely[H.File];
  }

  Closure reachedBy(const LibraryUser &User) const {
    Closure Reached;
    auto Add = [&](const Arguments &Names, const Arguments &In) {
      for (const std::string &Name : Names)
        if (const auto It = Headers.find({Name, In}); It != Headers.end())
          Reached.add(It->second.Reads);
    };
    Add(User.Names, Folders);
    Add(User.Vendored, User.Folders);
    return Reached;
  }

  MutableArrayRef<LibraryUser> Users;
  /// By user, the weight of what it has without a choice here.
  std::vector<double> Otherwise;
  const Arguments &Folders;
  IncludeScanner &Scanner;
  StringMap<unsigned> Numbers;
  /// By a file's number; 0 for one of the prelude's.
  std::vector<double> Bytes;
  /// A header's name, and the folders that it is looked up in.
  using Lookup = std::pair<std::string, Arguments>;
  std::set<Lookup> Seen;
  std::map<Lookup, Header> Headers;
};

} // namespace

void chooseLibraries(MutableArrayRef<LibraryUser> Users,
                     const Arguments &Folders, IncludeScanner &Scanner) {
  Chooser(Users, Folders, Scanner).run();
}

} // namespace warplint
