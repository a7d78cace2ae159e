// A launch record as JSON. docs/record.md has the format.

#ifndef WARPLINT_RECORD_RECORDFILE_H
#define WARPLINT_RECORD_RECORDFILE_H

#include "record/Record.h"
#include "llvm/Support/raw_ostream.h"

namespace warplint {

constexpr llvm::StringLiteral RecordKind = "warplint-launches";

llvm::Expected<Record> parseRecord(llvm::StringRef Text);
void printRecord(const Record &R, llvm::raw_ostream &Out);

/// Reads a file again only once it has changed. The error names it.
llvm::Expected<SharedRecord> loadRecord(llvm::StringRef Path);

} // namespace warplint

#endif
