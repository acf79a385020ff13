package dev.sheaf.exec.window;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Sorted rows that begin and end with a partition, numbered from zero: one morsel of whole
/// partitions, or all the morsels of a large one. Any threads may read it.
final class Stretch {
  /// Leaves room for a page beyond the last row's number.
  static final int MAX_ROWS = 2_000_000_000;

  private final List<Part.Storage> storages = new ArrayList<>();
  private final int[] partStarts;
  private final int[] pageStarts;
  private final Marks partitionStarts;
  private final Marks peerStarts;
  private final Map<Integer, Marks> present = new HashMap<>();
  private final Map<Integer, PageTotals> totals = new HashMap<>();

  /// @param parts each but the first starts inside the first partition
  Stretch(List<Part> parts, WindowSpec spec, Workspace workspace) {
    if (parts.stream().mapToLong(Part::rows).sum() > MAX_ROWS) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "A window's partition may have at most 2 billion rows; add a column to PARTITION BY");
    }
    this.partStarts = new int[parts.size() + 1];
    IntStream.Builder pages = IntStream.builder();
    for (int i = 0; i < parts.size(); i++) {
      storages.add(parts.get(i).storage());
      partStarts[i + 1] = partStarts[i] + parts.get(i).rows();
      for (int row = partStarts[i]; row < partStarts[i + 1]; row += Batch.MAX_ROWS) {
        pages.add(row);
      }
    }
    this.pageStarts = pages.add(rows()).build().toArray();

    this.partitionStarts = join(parts, Part::partitionStarts, workspace);
    this.peerStarts = join(parts, Part::peerStarts, workspace);
    partitionStarts.add(0);
    for (int i = 0; i < parts.size(); i++) {
      if (i == 0 || !parts.get(i).continuesPeersOf(parts.get(i - 1))) {
        peerStarts.add(partStarts[i]);
      }
    }
    partitionStarts.index();
    peerStarts.index();
    for (int column : parts.getFirst().present().keySet()) {
      Marks marks = join(parts, part -> requireNonNull(part.present().get(column)), workspace);
      marks.index();
      present.put(column, marks);
    }
    for (int call : parts.getFirst().totals().keySet()) {
      totals.put(call, new PageTotals(parts, spec, call, workspace));
    }
  }

  int rows() {
    return partStarts[partStarts.length - 1];
  }

  int partOf(int row) {
    return indexOf(partStarts, row);
  }

  int startOfPart(int part) {
    return partStarts[part];
  }

  Part.Storage storageOf(int part) {
    return storages.get(part);
  }

  /// For one past the last row, one past the last page.
  int pageOf(int row) {
    return indexOf(pageStarts, row);
  }

  int startOfPage(int page) {
    return pageStarts[page];
  }

  Marks partitionStarts() {
    return partitionStarts;
  }

  Marks peerStarts() {
    return peerStarts;
  }

  /// The rows that are not NULL, in a column whose NULLs are ignored.
  Marks present(int column) {
    return requireNonNull(present.get(column));
  }

  @Nullable PageTotals totals(int call) {
    return totals.get(call);
  }

  private Marks join(List<Part> parts, Function<Part, long[]> bits, Workspace workspace) {
    Marks marks = new Marks(rows(), workspace.memory());
    for (int i = 0; i < parts.size(); i++) {
      marks.add(partStarts[i], bits.apply(parts.get(i)));
    }
    return marks;
  }

  private static int indexOf(int[] starts, int row) {
    int found = Arrays.binarySearch(starts, row);
    return found >= 0 ? found : -found - 2;
  }
}
