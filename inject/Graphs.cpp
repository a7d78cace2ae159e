#include "inject/Graphs.h"

namespace warplint::inject {

void Graphs::collect(Handle Graph, std::vector<Recorder::Row *> &Rows) {
  size_t Count = 0;
  Api.GraphGetNodes(Graph, nullptr, &Count);
  std::vector<Handle> Nodes(Count);
  if (!Count || Api.GraphGetNodes(Graph, Nodes.data(), &Count))
    return;
  for (const Handle Node : Nodes) {
    int Type = -1;
    Api.GraphNodeGetType(Node, &Type);
    Handle Child = nullptr;
    if (Type == cu::GraphNode && !Api.GraphChildGraphNodeGetGraph(Node, &Child))
      collect(Child, Rows);
    cu::KernelNodeParameters Given = {};
    if (Type != cu::KernelNode || Api.GraphKernelNodeGetParams(Node, &Given))
      continue;
    const Launch L{Given.Function ? Given.Function : Given.Kernel,
                   {Given.Size, nullptr, nullptr, 0},
                   Given.Parameters,
                   Given.Extra};
    if (const Kernel *Of = Known.find(L.Function))
      Rows.push_back(Record.rowFor(*Of, L)->front());
  }
}

void Graphs::read(Handle Executable, Handle Graph) {
  const auto Rows = std::make_shared<std::vector<Recorder::Row *>>();
  collect(Graph, *Rows);
  const std::lock_guard Held(Lock);
  ByExecutable[Executable] = Rows->empty() ? nullptr : Rows;
}

void Graphs::forget(Handle Executable) {
  const std::lock_guard Held(Lock);
  ByExecutable.erase(Executable);
}

Recorder::Batch Graphs::kernelsOf(Handle Executable) {
  const std::lock_guard Held(Lock);
  const auto It = ByExecutable.find(Executable);
  return It == ByExecutable.end() ? nullptr : It->second;
}

} // namespace warplint::inject
