package dev.sheaf.server.query;

import com.google.common.base.Suppliers;
import dev.sheaf.exec.operator.ValuesSource;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/// The result of EXPLAIN ANALYZE, as a source that is opened once the query's pipelines have ended.
record Analysis(Measurement run, long startNanos) implements Source {
  @Override
  public int parallelism() {
    return 1;
  }

  @Override
  public Reader open() {
    CompletableFuture<?> reported = run.work.reported();
    Supplier<Reader> report = Suppliers.memoize(this::report);
    return () -> reported.isDone() ? report.get().next() : new Pull.Blocked(reported);
  }

  private Reader report() {
    long nanos = System.nanoTime() - startNanos;
    List<List<Value>> rows =
        run.profile().lines(nanos).stream().map(line -> List.of(Value.of(line))).toList();
    return new ValuesSource(List.of(DataType.VARCHAR), rows, run.work.own().context().workspace())
        .open();
  }
}
