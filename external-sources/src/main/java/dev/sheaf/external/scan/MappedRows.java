package dev.sheaf.external.scan;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.eval.Evaluator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.Faults;
import dev.sheaf.planner.catalog.PartitionScheme;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.plan.LoadMapping;
import dev.sheaf.planner.routing.Router;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Turns a file's rows into a table's. Expressions fail for a batch as a whole, so one that does is
/// halved until its bad rows are found.
final class MappedRows implements RowFilter {
  private static final Set<ErrorCode> OF_A_VALUE =
      EnumSet.of(ErrorCode.INVALID_VALUE, ErrorCode.NUMERIC_OVERFLOW, ErrorCode.LIMIT_EXCEEDED);

  private final LoadMapping mapping;
  private final List<Integer> wanted;
  private final SelectedBatch good;
  private final SelectedBatch chosen;
  private final Evaluator condition;
  private final Evaluator columns;
  private final @Nullable Router router;

  /// The one that is being worked out.
  private @Nullable String column;

  MappedRows(LoadMapping mapping, List<Integer> wanted, Workspace workspace) {
    this.mapping = mapping;
    this.wanted = wanted;
    this.good = new SelectedBatch(workspace);
    this.chosen = new SelectedBatch(workspace);
    this.condition = new Evaluator(List.of(mapping.condition()), mapping.time(), workspace);
    this.columns = new Evaluator(mapping.columns(), mapping.time(), workspace);
    Table table = mapping.table();
    PartitionScheme scheme = table.definition().partitioning();
    this.router =
        scheme.isAutomatic() || scheme instanceof PartitionScheme.Single
            ? null
            : new Router(table.definition(), workspace);
  }

  @Override
  public Batch apply(Batch batch, Faults faults, int mostFaults) {
    Batch rows = attempt(batch, 0, batch.rows(), faults);
    if (rows == null) {
      findFaults(batch, 0, batch.rows(), faults, mostFaults);
      rows =
          faults.byRow().size() < mostFaults
              ? map(batch, 0, batch.rows(), faults)
              : Batch.of(0, List.of());
    }
    return rows;
  }

  /// Some of these rows fail.
  private void findFaults(Batch batch, int from, int to, Faults faults, int most) {
    int middle = (from + to) >>> 1;
    for (int[] half : new int[][] {{from, middle}, {middle, to}}) {
      if (to - from > 1
          && faults.byRow().headMap(half[0]).size() < most
          && attempt(batch, half[0], half[1], faults) == null) {
        findFaults(batch, half[0], half[1], faults, most);
      }
    }
  }

  /// Null if some row fails, which gets its fault if it is the only one.
  private @Nullable Batch attempt(Batch batch, int from, int to, Faults faults) {
    try {
      return map(batch, from, to, faults);
    } catch (SheafException e) {
      if (!OF_A_VALUE.contains(e.code())) {
        throw e;
      }
      if (to - from == 1) {
        faults.add(from, new Faults.Fault(column, null, e.getMessage()));
      }
      return null;
    }
  }

  private Batch map(Batch batch, int from, int to, Faults faults) {
    column = null;
    Batch rows = good.select(batch, RowFilter.goodRows(batch.rows(), from, to, faults));
    if (rows.rows() > 0 && !mapping.condition().equals(Expression.Literal.TRUE)) {
      var _ = condition.evaluate(rows);
      rows = chosen.select(rows, condition.trueRows(0));
    }
    if (rows.rows() == 0) {
      return rows;
    }
    Batch mapped = columns.evaluate(rows);
    List<Vector> vectors = new ArrayList<>();
    for (Field field : mapping.fields()) {
      column = field.name();
      vectors.add(mapped.column(vectors.size()));
    }
    column = null;
    if (router != null) {
      var _ = router.route(Batch.of(rows.rows(), vectors), mapping.table().partitions());
    }
    return Batch.of(rows.rows(), wanted.stream().map(vectors::get).toList());
  }
}
