package dev.sheaf.external.slice;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.RangeSet;
import dev.sheaf.exec.domain.Bounds;
import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.storage.Blob;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Some columns of a part of a file that can be read by itself: a row group, or a stripe.
public interface Slice {
  /// How many rows of its file come before it.
  long firstRow();

  long rows();

  boolean has(int column);

  default Optional<Bounds> bounds(int column) {
    return Optional.empty();
  }

  /// Rows, counted from its first, whose pages have no value of the domain. May wait for the
  /// network.
  default RangeSet<Long> rowsOutside(int column, Domain domain, Blob file) {
    return ImmutableRangeSet.of();
  }

  /// The parts of the file that hold these columns, which it must have.
  List<Blob.Span> spans(List<Integer> read);

  /// It reads any slice of the same class.
  Reader newReader(Workspace workspace);

  /// For one thread.
  interface Reader extends AutoCloseable {
    /// Takes a file that has the slice's spans for those columns.
    void open(Slice slice, List<Integer> read, InputFile fetched);

    /// Null after the last row.
    @Nullable Batch next();

    /// Passes over rows that [Slice#rowsOutside] gave.
    default void skip(long rows) {
      throw new IllegalStateException("The format has no pages");
    }

    @Override
    void close();
  }
}
