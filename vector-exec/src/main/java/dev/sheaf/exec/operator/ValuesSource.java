package dev.sheaf.exec.operator;

import com.google.common.collect.Iterators;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ColumnsBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.util.Iterator;
import java.util.List;

/// Rows that are written out in the statement, or made one at a time.
public final class ValuesSource implements Source {
  private final List<DataType> types;
  private final Iterable<List<Value>> rows;
  private final Workspace workspace;

  public ValuesSource(List<DataType> types, Iterable<List<Value>> rows, Workspace workspace) {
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
    private final Iterator<List<Value>> unread = rows.iterator();

    @Override
    public Pull next() {
      if (!unread.hasNext()) {
        return Pull.FINISHED;
      }
      batch.reset();
      Iterators.limit(unread, Batch.MAX_ROWS).forEachRemaining(batch::append);
      return new Pull.Rows(batch.build(), 0);
    }
  }
}
