package dev.sheaf.external.text;

import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.ColumnNames;
import dev.sheaf.external.file.Faults;
import dev.sheaf.external.file.ReadRequest;
import dev.sheaf.external.value.Cells;
import dev.sheaf.external.value.Evidence;
import dev.sheaf.external.value.Examiner;
import dev.sheaf.external.value.Verdicts;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;

/// A look through text files, on all cores, for their columns and for what the values show of them.
/// Rows that cannot be read are left for the reading to report.
final class Survey<F extends TextFile> {
  private final ReadRequest request;
  private final Function<String, Optional<Field>> given;
  private final Map<String, Finding> findings = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Object claiming = new Object();
  private long claimed;
  private long rows;
  private long bytes;
  private volatile boolean failed;

  /// @param block the first that has the column
  private record Finding(Verdicts.Column column, long block, int position) {
    static final Comparator<Finding> IN_ORDER =
        Comparator.comparingLong(Finding::block).thenComparingInt(Finding::position);
  }

  Survey(ReadRequest request, Function<String, Optional<Field>> given) {
    this.request = request;
    this.given = given;
  }

  /// Looks at up to `most` blocks.
  void run(Blocks<F> blocks, long most, Supplier<Splitter<F>> splitters) {
    Runnable task =
        () -> {
          try (MemoryScope memory = request.workspace().memory().newChild()) {
            examine(
                blocks,
                most,
                splitters,
                new Block(new Workspace(memory, request.workspace().kernels())));
          } catch (RuntimeException | Error e) {
            failed = true;
            throw e;
          }
        };
    request
        .crew()
        .run(
            Collections.nCopies((int) Math.min(most, request.crew().threads()), task),
            request.checkpoint());
  }

  /// In the order in which the files first name them.
  List<Verdicts.Column> columns() {
    return findings.values().stream().sorted(Finding.IN_ORDER).map(Finding::column).toList();
  }

  /// How many rows there are in so many bytes of these files.
  long rowsIn(long totalBytes) {
    return bytes == 0 ? 0 : Math.round((double) rows / (double) bytes * (double) totalBytes);
  }

  private void examine(Blocks<F> blocks, long most, Supplier<Splitter<F>> splitters, Block block) {
    Examiner examiner = new Examiner(request.options());
    Cells cells = new Cells();
    Faults faults = new Faults();
    while (!failed) {
      request.checkpoint().run();
      long index;
      Blocks.Taken<F> taken;
      synchronized (claiming) {
        index = claimed++;
        taken = index < most ? blocks.next(block) : null;
      }
      if (taken == null) {
        return;
      }
      // A new one lists the columns in this block's own order.
      Splitter<F> splitter = splitters.get();
      splitter.start(block, taken.file());
      List<Verdicts.Column> columns = new ArrayList<>();
      long count = 0;
      for (boolean more = true; more; count += cells.rows()) {
        more = splitter.next(cells, faults.clear());
        for (String name : splitter.columns().subList(columns.size(), splitter.columns().size())) {
          columns.add(new Verdicts.Column(name, given.apply(name).orElse(null), new Evidence()));
        }
        for (int i = 0; i < cells.columns(); i++) {
          Field field = columns.get(i).given();
          examiner.add(
              cells,
              i,
              block.bytes(),
              field == null ? null : field.type(),
              columns.get(i).evidence());
        }
      }
      add(index, columns, count, taken);
    }
  }

  private synchronized void add(
      long block, List<Verdicts.Column> columns, long count, Blocks.Taken<F> taken) {
    rows += count;
    bytes += taken.bytes();
    for (int i = 0; i < columns.size(); i++) {
      findings.merge(columns.get(i).name(), new Finding(columns.get(i), block, i), Survey::merged);
    }
    ColumnNames.checkCount(taken.file().input(), findings.size());
  }

  private static Finding merged(Finding one, Finding other) {
    Finding first = one.block < other.block ? one : other;
    first.column.evidence().add((one.block < other.block ? other : one).column.evidence());
    return first;
  }
}
