package dev.sheaf.external.lake;

import com.google.common.collect.RangeSet;
import dev.sheaf.exec.type.Value;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.slice.Slice;
import dev.sheaf.external.slice.TableColumn;
import dev.sheaf.external.storage.Blob;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/// A row group that a scan reads, and where the values of each of its columns come from.
final class Piece {
  final Blob file;
  final Slice slice;

  /// Those of the scan, and then those by which rows are deleted.
  final List<Part> parts;

  final Deletions deletions;

  /// Rows that need not be read, counted from the slice's first.
  final RangeSet<Long> outside;

  /// Whether the columns that are read go to the cache.
  final boolean isWorthKeeping;

  @Nullable CompletableFuture<InputFile> bytes;
  long fetchedBytes;
  long morsel;

  static final class Part {
    final TableColumn column;

    /// Null unless the column has one value throughout.
    final @Nullable Value constant;

    /// Otherwise, its position among the slice's columns.
    final int stored;

    ColumnCache.@Nullable Column cached;

    Part(TableColumn column, @Nullable Value constant, int stored) {
      this.column = column;
      this.constant = constant;
      this.stored = stored;
    }

    boolean needsReading() {
      return constant == null && cached == null;
    }
  }

  Piece(
      Blob file,
      Slice slice,
      List<Part> parts,
      Deletions deletions,
      RangeSet<Long> outside,
      boolean isWorthKeeping) {
    this.file = file;
    this.slice = slice;
    this.parts = parts;
    this.deletions = deletions;
    this.outside = outside;
    this.isWorthKeeping = isWorthKeeping;
  }

  List<Integer> toRead() {
    return parts.stream().filter(Part::needsReading).map(part -> part.stored).toList();
  }

  ColumnCache.Key keyOf(Part part) {
    return new ColumnCache.Key(file.version(), slice.firstRow(), part.column);
  }
}
