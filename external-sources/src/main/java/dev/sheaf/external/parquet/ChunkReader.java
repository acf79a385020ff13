package dev.sheaf.external.parquet;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.external.file.InputFile;
import dev.sheaf.external.file.OpenFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.function.IntFunction;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.RowGroup;
import org.jspecify.annotations.Nullable;

/// Reads one leaf of one row group. Dictionary pages give dictionary vectors.
final class ChunkReader implements ColumnReader {
  private final InputFile file;
  private final ParquetColumn.Flat column;
  private final ChunkMemory memory;
  private final Scratch scratch;
  private final Pages pages;
  private final ValueReader values;
  private @Nullable Dictionary dictionary;
  private long rowsLeftInChunk;
  private int rowsLeftInPage;

  /// The definition levels, if there are any: for a flat column, a one for each row that has a
  /// value.
  private @Nullable RunsAndBits presence;

  private @Nullable RunsAndBits repetitions;

  /// Gives the page's next so many values, none of them NULL.
  private @Nullable IntFunction<Vector> decoder;

  ChunkReader(
      OpenFile open,
      ParquetColumn.Flat column,
      RowGroup group,
      ChunkMemory memory,
      Scratch scratch) {
    this.file = open.file();
    this.column = column;
    this.memory = memory;
    this.scratch = scratch;
    this.values = new ValueReader(file, column, memory.kernels, scratch);
    try {
      ColumnChunk chunk = group.getColumns().get(column.chunk());
      Damage.check(
          !chunk.isSetFile_path()
              && chunk.getMeta_data().getType() == column.stored()
              && (column.levels().repetition() > 0
                  || chunk.getMeta_data().getNum_values() == group.getNum_rows()),
          "it does not match its row group");
      this.rowsLeftInChunk = chunk.getMeta_data().getNum_values();
      this.pages = new Pages(open, chunk.getMeta_data(), memory);
    } catch (RuntimeException e) {
      throw damaged(e);
    }
  }

  boolean hasMore() {
    return rowsLeftInPage > 0 || rowsLeftInChunk > 0;
  }

  @Override
  public int available() {
    try {
      while (rowsLeftInPage == 0) {
        start(pages.next());
      }
      return rowsLeftInPage;
    } catch (IOException | RuntimeException e) {
      throw damaged(e);
    }
  }

  /// For a leaf of a nested column: fills in the levels, and returns the values that are not NULL,
  /// if any.
  @Nullable FlatVector readEntries(int count, long[] repeated, long[] defined) {
    rowsLeftInPage -= count;
    try {
      if (repetitions != null) {
        repetitions.read(repeated, count);
      }
      if (presence != null) {
        presence.read(defined, count);
      }
      int present = 0;
      for (int i = 0; i < count; i++) {
        present += defined[i] == column.levels().definition() ? 1 : 0;
      }
      return present == 0 ? null : memory.spread.flatten(requireNonNull(decoder).apply(present));
    } catch (RuntimeException e) {
      throw damaged(e);
    }
  }

  @Override
  public Vector read(int rows) {
    rowsLeftInPage -= rows;
    try {
      return presence == null || presence.skipOnes(rows)
          ? requireNonNull(decoder).apply(rows)
          : readWithNulls(presence, rows);
    } catch (RuntimeException e) {
      throw damaged(e);
    }
  }

  @Override
  public void skip(long rows) {
    try {
      long left = rows;
      while (left > 0) {
        if (rowsLeftInPage > left) {
          ColumnReader.super.skip(left);
          return;
        }
        left -= rowsLeftInPage;
        rowsLeftInPage = 0;
        int passed = left == 0 ? 0 : pages.skip(left);
        left -= passed;
        rowsLeftInChunk -= passed;
        if (passed == 0 && left > 0) {
          start(pages.next());
        }
      }
    } catch (IOException | RuntimeException e) {
      throw damaged(e);
    }
  }

  private Vector readWithNulls(RunsAndBits levels, int rows) {
    long[] present = scratch.numbers();
    int[] positions = scratch.positions();
    long[] validity = memory.validity;
    levels.read(present, rows);
    Bits.fill(validity, rows, false);
    int count = 0;
    for (int row = 0; row < rows; row++) {
      int bit = (int) present[row];
      validity[row >>> 6] |= (long) bit << row;
      positions[row] = count & -bit;
      count += bit;
    }
    if (count == 0) {
      return memory.spread.constant(Value.NULL, column.field().type().physical(), rows);
    }
    Vector dense = requireNonNull(decoder).apply(count);
    if (count == rows) {
      return dense;
    }
    return switch (memory.spread.gather(dense, positions, rows)) {
      case FlatVector flat -> flat.at(flat.address(), rows, validity);
      case DictionaryVector(Dictionary entries, IntegerVector codes) ->
          new DictionaryVector(entries, codes.at(codes.address(), rows, validity));
      case ConstantVector _ -> throw new IllegalStateException("No page decodes to a constant");
    };
  }

  private void start(Pages.Page page) {
    PageHeader header = page.header();
    ByteBuffer body = page.body();
    switch (header.getType()) {
      case DICTIONARY_PAGE ->
          readDictionary(header.getDictionary_page_header().getNum_values(), body);
      case DATA_PAGE -> {
        DataPageHeader data = header.getData_page_header();
        repetitions =
            levels(body, data.getRepetition_level_encoding(), column.levels().repetition());
        presence = levels(body, data.getDefinition_level_encoding(), column.levels().definition());
        startValues(data.getNum_values(), data.getEncoding(), body);
      }
      case DATA_PAGE_V2 -> {
        DataPageHeaderV2 data = header.getData_page_header_v2();
        repetitions =
            levels(body, data.getRepetition_levels_byte_length(), column.levels().repetition());
        presence =
            levels(body, data.getDefinition_levels_byte_length(), column.levels().definition());
        startValues(data.getNum_values(), data.getEncoding(), body);
      }
      case INDEX_PAGE -> {}
    }
  }

  private @Nullable RunsAndBits levels(ByteBuffer body, Encoding encoding, int largest) {
    if (largest > 0 && encoding != Encoding.RLE) {
      throw values.unsupported(encoding);
    }
    return largest == 0 ? null : RunsAndBits.takeWithLength(body, largest);
  }

  private static @Nullable RunsAndBits levels(ByteBuffer body, int bytes, int largest) {
    RunsAndBits levels = RunsAndBits.take(body, bytes, largest);
    return largest == 0 ? null : levels;
  }

  private void readDictionary(int entries, ByteBuffer body) {
    Damage.check(entries >= 0 && entries <= 8L * body.remaining(), "its dictionary is cut short");
    dictionary =
        entries == 0
            ? null
            : new Dictionary(
                values.decoder(Encoding.PLAIN, body, memory.dictionary).apply(entries), false);
  }

  private void startValues(int rows, Encoding encoding, ByteBuffer body) {
    Damage.check(rows >= 0 && rows <= rowsLeftInChunk, "it has more rows than its row group");
    rowsLeftInChunk -= rows;
    rowsLeftInPage = rows;
    if (!body.hasRemaining()) {
      decoder =
          _ -> {
            throw new Damage("a page has too few values");
          };
    } else if (encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY) {
      RunsAndBits codes = new RunsAndBits(body, body.get());
      decoder = count -> readCodes(codes, count);
    } else {
      decoder = values.decoder(encoding, body, memory.dense)::apply;
    }
  }

  private Vector readCodes(RunsAndBits source, int count) {
    Dictionary entries = dictionary;
    if (entries == null) {
      throw new Damage("its dictionary is missing");
    }
    long[] codes = scratch.numbers();
    source.read(codes, count);
    int width = IntegerVector.widthFor(0, entries.size() - 1);
    long address = memory.dense.reserve(count, width);
    long largest = 0;
    for (int i = 0; i < count; i++) {
      largest = Math.max(largest, codes[i]);
      Memory.putInteger(address, width, i, codes[i]);
    }
    Damage.check(largest < entries.size(), "a code is not in its dictionary");
    return new DictionaryVector(
        entries, new IntegerVector(address, width, count, null, 0, largest));
  }

  private SheafException damaged(Exception cause) {
    return Damage.report(file, "column '%s'".formatted(column.field().name()), cause);
  }
}
