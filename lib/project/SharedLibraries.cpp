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
/// Each pair of this many units' sets is tried.
constexpr size_t MaxSets = 96;

class Chooser {
public:
  Chooser(const Arguments &Folders, IncludeScanner &Scanner)
      : Folders(Folders), Scanner(Scanner) {
    BitVector Prelude;
    for (const char *Name :
         {"include/nvcc_prelude.h", "include/nvcc_dialect.h"})
      Prelude |= numbered(Scanner.closureIn(dataPath(Name), Folders, false));
    for (const unsigned File : Prelude.set_bits())
      PreludeBytes += std::exchange(Bytes[File], 0);
  }

  void run(MutableArrayRef<LibraryUser> Users) {
    for (const LibraryUser &User : Users)
      for (const std::string &Name : User.Names)
        learn(Name);
    std::vector<Set> Usable;
    std::vector<double> Saved;
    for (const LibraryUser &User : Users) {
      Usable.push_back(usableBy(User));
      Saved.push_back(
          weight(numbered(User.Otherwise), numbered(User.OtherwiseLikely)));
    }

    const std::map<Set, double> Candidates = candidates(Usable);
    auto Serves = [&](const Set &S, size_t User) {
      return std::includes(Usable[User].begin(), Usable[User].end(), S.begin(),
                           S.end());
    };
    for (;;) {
      const std::pair<const Set, double> *Best = nullptr;
      double Most = 0;
      for (const auto &Candidate : Candidates) {
        const auto &[S, Weight] = Candidate;
        double Gain = -WritingCost * (Weight + PreludeBytes);
        for (size_t User = 0; User < Users.size(); ++User)
          if (Weight > Saved[User] && Serves(S, User))
            Gain += Weight - Saved[User];
        if (Gain > Most)
          std::tie(Best, Most) = std::pair(&Candidate, Gain);
      }
      if (!Best)
        return;
      for (size_t User = 0; User < Users.size(); ++User)
        if (Best->second > Saved[User] && Serves(Best->first, User)) {
          Saved[User] = Best->second;
          Users[User].Chosen = outermost(Best->first);
        }
    }
  }

private:
  struct Header {
    unsigned File = 0;
    /// Itself, and what it may include or is likely to.
    BitVector Possible, Likely;
  };
  /// Sorted names.
  using Set = std::vector<StringRef>;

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

  double weight(const BitVector &Files) const {
    double Sum = 0;
    for (const unsigned File : Files.set_bits())
      Sum += Bytes[File];
    return Sum;
  }

  double weight(const BitVector &Possible, const BitVector &Likely) const {
    return Chance * weight(Possible) + (1 - Chance) * weight(Likely);
  }

  void learn(const std::string &Name) {
    if (!Seen.insert(Name).second)
      return;
    const std::string Path = Scanner.resolve("<" + Name, "", Folders);
    if (Path.empty())
      return;
    Header H{0, numbered({Path}), {}};
    H.File = H.Possible.find_first();
    H.Likely = H.Possible;
    H.Possible |= numbered(Scanner.closureIn(Path, Folders, false));
    H.Likely |= numbered(Scanner.closureIn(Path, Folders, true));
    if (weight(H.Possible) >= LeastBytes && Bytes[H.File] > 0)
      Headers[Name] = std::move(H);
  }

  static bool reaches(const BitVector &Files, const Header &H) {
    return H.File < Files.size() && Files[H.File];
  }

  Set usableBy(const LibraryUser &User) const {
    BitVector Reached;
    for (const std::string &Name : User.Names)
      if (const auto It = Headers.find(Name); It != Headers.end())
        Reached |= It->second.Likely;
    Set Result;
    for (const auto &[Name, H] : Headers)
      if (reaches(Reached, H))
        Result.emplace_back(Name);
    return Result;
  }

  /// What any two units have in common, and what all users of one header have.
  std::map<Set, double> candidates(ArrayRef<Set> Usable) const {
    const std::set<Set> Different(Usable.begin(), Usable.end());
    std::vector<Set> Sets(Different.begin(), Different.end());
    Sets.resize(std::min(Sets.size(), MaxSets));
    std::map<Set, double> Result;
    auto Common = [](const Set &A, const Set &B) {
      Set Both;
      std::set_intersection(A.begin(), A.end(), B.begin(), B.end(),
                            std::back_inserter(Both));
      return Both;
    };
    for (const auto &[I, A] : enumerate(Sets))
      for (const Set &B : ArrayRef(Sets).drop_front(I))
        Result.try_emplace(Common(A, B));
    for (const StringRef Name : make_first_range(Headers)) {
      std::optional<Set> All;
      for (const Set &S : Different)
        if (is_contained(S, Name))
          All = Common(S, All.value_or(S));
      Result.try_emplace(All.value_or(Set()));
    }
    for (auto &[S, Weight] : Result) {
      BitVector Possible, Likely;
      for (const StringRef Name : S) {
        Possible |= Headers.find(Name)->second.Possible;
        Likely |= Headers.find(Name)->second.Likely;
      }
      Weight = weight(Possible, Likely);
    }
    return Result;
  }

  /// Without those that another includes, as no unit is seen to ask for them.
  Arguments outermost(const Set &S) const {
    Set Kept = S;
    for (const StringRef Name : S)
      if (any_of(Kept, [&](StringRef Other) {
            return Other != Name && reaches(Headers.find(Other)->second.Likely,
                                            Headers.find(Name)->second);
          }))
        erase(Kept, Name);
    return {Kept.begin(), Kept.end()};
  }

  const Arguments &Folders;
  IncludeScanner &Scanner;
  StringMap<unsigned> Numbers;
  /// By a file's number; 0 for one of the prelude's.
  std::vector<double> Bytes;
  double PreludeBytes = 0;
  StringSet<> Seen;
  std::map<std::string, Header, std::less<>> Headers;
};

} // namespace

void chooseLibraries(MutableArrayRef<LibraryUser> Users,
                     const Arguments &Folders, IncludeScanner &Scanner) {
  Chooser(Folders, Scanner).run(Users);
}

} // namespace warplint
