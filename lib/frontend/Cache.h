// Keeps results between runs, for as long as what they were made from holds.

#ifndef WARPLINT_FRONTEND_CACHE_H
#define WARPLINT_FRONTEND_CACHE_H

#include "frontend/Inputs.h"
#include "llvm/ADT/StringSet.h"

namespace warplint {

/// Every file is written whole and then renamed, and carries a checksum. So
/// runs may share the folder or be killed, and a damaged entry is only a miss.
class Cache {
public:
  struct Entry {
    std::string Manifest, Payload;

    std::string text() const;
    static std::optional<Entry> parse(llvm::StringRef Text);
  };

  static constexpr uint64_t DefaultMiB = 1024;

  /// The folder under XDG_CACHE_HOME, whether or not it exists.
  static std::string defaultFolder();
  /// Fails if the folder cannot be made or written to.
  /// Results under \p Texts are kept beside those for the real files.
  static llvm::Expected<Cache> open(Overlay Texts = {});

  const Overlay &overlay() const { return Texts; }

  /// A key for \p Parts under this very build of warplint and of Clang.
  std::string key(llvm::ArrayRef<std::string> Parts) const;
  std::optional<Entry> find(llvm::StringRef Key);
  void store(llvm::StringRef Key, const Entry &Stored) const;

  /// Stores a file that Clang can open by the path returned; "" on failure.
  std::string storeFile(llvm::StringRef Bytes, llvm::StringRef Suffix) const;
  /// Whether such a file is still there, and whole.
  bool hasFile(llvm::StringRef Path);

  /// Drops the entries used longest ago, down to WARPLINT_CACHE_MIB.
  void prune();

private:
  explicit Cache(Overlay Texts)
      : Texts(std::move(Texts)), Inputs(this->Texts) {}

  std::string pathOf(const llvm::Twine &Name) const;
  std::optional<Entry> read(const std::string &Path);

  std::string Folder, Build;
  uint64_t MaxMiB = DefaultMiB;
  Overlay Texts;
  InputChecker Inputs;
  /// The files that hasFile has checked, since many preambles share one.
  llvm::StringSet<> Whole;
};

} // namespace warplint

#endif
