/** The cycles that a walk of `graph`, a map from each node to its neighbours, runs into. Each ends where it starts. */
export function cyclesOf(graph) {
  const cycles = [];
  const done = new Set();
  function visit(node, path) {
    if (path.includes(node)) cycles.push([...path.slice(path.indexOf(node)), node]);
    else if (!done.has(node)) {
      for (const next of graph.get(node) ?? []) visit(next, [...path, node]);
      done.add(node);
    }
  }
  for (const node of graph.keys()) visit(node, []);
  return cycles;
}
