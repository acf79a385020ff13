package dev.sheaf.exec.operator;

import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.util.List;

/// Rows that are written out in the statement.
public final class ValuesSource implements Source {
  private final List<DataType> types;
  private final List<List<Value>> rows;
  private final Workspace workspace;

  public ValuesSource(List<DataType> types, List<List<Value>> rows, Workspace workspace) {
    this.types = types;
    this.rows = rows;
    this.workspace = workspace;
  }

  @Override
  public int parallelism() {
    return 1;
  }

  @Override
  public Reader open() {
    return new RowReader();
  }

  private final class RowReader implements Reader {
    private final ColumnsBuilder batch = new ColumnsBuilder(types, workspace);
    private int next;

    @Override
    public Pull next() {
      if (next == rows.size()) {
        return Pull.FINISHED;
      }
      int end = Math.min(rows.size(), next + Batch.MAX_ROWS);
      batch.reset();
      rows.subList(next, end).forEach(batch::append);
      next = end;
      return new Pull.Rows(batch.build(), 0);
    }
  }
}
