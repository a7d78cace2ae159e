// The kernels that each executable graph launches.

#ifndef WARPLINT_INJECT_GRAPHS_H
#define WARPLINT_INJECT_GRAPHS_H

#include "inject/Recorder.h"

namespace warplint::inject {

class Graphs {
public:
  Graphs(Kernels &Known, Recorder &Record) : Known(Known), Record(Record) {}

  /// \p Executable was made from \p Graph, or updated to it.
  void read(Handle Executable, Handle Graph);
  void forget(Handle Executable);
  /// Null if it has no kernels.
  Recorder::Batch kernelsOf(Handle Executable);

private:
  void collect(Handle Graph, std::vector<Recorder::Row *> &Rows);

  Kernels &Known;
  Recorder &Record;
  std::mutex Lock;
  std::unordered_map<Handle, Recorder::Batch> ByExecutable;
};

} // namespace warplint::inject

#endif
