package dev.sheaf.server.query;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.pipeline.Task;
import dev.sheaf.exec.scan.RuntimeFilter;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/// What the nodes of a plan have set up for the scans below them.
///
/// @param filters by [Plan.ThresholdFilter], or by the id of a [Plan.JoinFilter]
/// @param shared by the id of a [Plan.With] or [Plan.Recursion]
record Links(PMap<Object, Filter> filters, PMap<Integer, SharedRows> shared) {
  static final Links NONE = new Links(HashTreePMap.empty(), HashTreePMap.empty());

  /// The filter may be read once `ready` have finished.
  record Filter(RuntimeFilter filter, List<Task> ready) {}

  /// A source may be read once `ready` have finished.
  record SharedRows(Function<Workspace, Source> sources, List<Task> ready) {}

  Links with(Object key, Filter filter) {
    return new Links(filters.plus(key, filter), shared);
  }

  Links with(int id, SharedRows rows) {
    return new Links(filters, shared.plus(id, rows));
  }

  /// Null if the operator that makes it does not run on this node.
  @Nullable Filter filter(Object key) {
    return filters.get(key);
  }

  SharedRows rows(int id) {
    return requireNonNull(shared.get(id));
  }
}
