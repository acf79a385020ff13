package dev.sheaf.store.encoding;

import dev.sheaf.exec.domain.Bounds;
import dev.sheaf.exec.domain.DomainMatcher;
import dev.sheaf.exec.domain.Match;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.store.io.Input;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// A page in the cache: verified and decompressed, but still encoded. Rows count from its start,
/// and a read covers at most [Batch#MAX_ROWS] of them.
public final class Page {
  private final PageKind kind;
  private final PageValues values;

  /// The address of the validity bitmap, or 0 if no row is NULL.
  private final long validity;

  private Page(PageKind kind, long validity, PageValues values) {
    this.kind = kind;
    this.validity = validity;
    this.values = values;
  }

  /// The page goes on pointing into the input's memory.
  public static Page parse(Input in, int rows) {
    PageKind kind = PageKind.values()[in.getByte()];
    long validity = in.getByte() == 0 ? 0 : in.skip(8L * Bits.words(rows));
    PageValues values =
        switch (kind) {
          case INTEGERS, CODES -> new IntegerValues(IntegerStream.parse(in, rows));
          case WIDE_INTEGERS ->
              new WideValues(IntegerStream.parse(in, rows), IntegerStream.parse(in, rows));
          case REALS -> new RealValues.Raw(IntegerStream.parse(in, rows));
          case DECIMAL_REALS ->
              new RealValues.Decimal(
                  in.getByte(), IntegerStream.parse(in, rows), IntegerStream.parse(in, rows));
          case STRINGS -> StringValues.parse(in, rows, 0);
          case SYMBOL_STRINGS -> StringValues.parse(in, rows, SymbolTable.parse(in));
        };
    return new Page(kind, validity, values);
  }

  public PageKind kind() {
    return kind;
  }

  /// That of the integers which take most of its room, unless it has strings.
  public Optional<Encoding> encoding() {
    return switch (values) {
      case IntegerValues(IntegerStream stream) -> Optional.of(stream.encoding());
      case WideValues wide -> Optional.of(wide.lows().encoding());
      case RealValues.Raw raw -> Optional.of(raw.bits().encoding());
      case RealValues.Decimal decimal -> Optional.of(decimal.digits().encoding());
      case StringValues _ -> Optional.empty();
    };
  }

  /// The values, or codes, of `count` rows. They live in `into` or in the page.
  public FlatVector read(int from, int count, VectorBuffer into, Scratch scratch) {
    return withValidity(values.read(from, count, into, scratch), from, into);
  }

  /// The selected rows, counted from `from`.
  public FlatVector read(int from, Selection selection, VectorBuffer into, Scratch scratch) {
    if (selection.isAll()) {
      return read(from, selection.rows(), into, scratch);
    }
    FlatVector selected = values.read(from, selection, into, scratch);
    if (validity == 0) {
      return selected;
    }
    long[] kept = into.validity(selection.count());
    Bits.load(validity, from, selection.rows(), scratch.mask());
    Bits.compress(scratch.mask(), selection.mask(), selection.rows(), kept);
    return withNulls(selected, kept);
  }

  /// Marks the rows that lie in the matcher's domain, decoding no further than that needs.
  ///
  /// @param dictionary the column's, if this is a page of codes
  public void match(
      int from,
      int count,
      DomainMatcher matcher,
      @Nullable Dictionary dictionary,
      long[] mask,
      Scratch scratch) {
    VectorBuffer buffer = scratch.buffer;
    if (!(values instanceof IntegerValues(IntegerStream stream))) {
      matcher.match(read(from, count, buffer, scratch.deeper()), mask);
      return;
    }
    if (dictionary == null && stream.extentOf(from, count) instanceof Extent(long min, long max)) {
      Match known =
          matcher.domain().test(new Bounds.Between(Value.of(min), Value.of(max), validity != 0));
      if (known != Match.MAYBE) {
        Bits.fill(mask, count, known == Match.ALL);
        return;
      }
    }
    IntegerStream.OffsetTest test =
        dictionary == null
            ? matcher::matchOffsets
            : (offsets, base, marks) -> matcher.matchCodes(dictionary, offsets, base, marks);
    stream.match(from, count, test, mask, scratch);
    if (validity != 0) {
      Bits.load(validity, from, count, scratch.mask());
      matcher.applyNulls(scratch.mask(), count, mask);
    }
  }

  private FlatVector withValidity(FlatVector vector, int from, VectorBuffer into) {
    if (validity == 0) {
      return vector;
    }
    long[] bits = into.validity(vector.length());
    Bits.load(validity, from, vector.length(), bits);
    return withNulls(vector, bits);
  }

  private static FlatVector withNulls(FlatVector vector, long[] bits) {
    int rows = vector.length();
    return Bits.count(bits, rows) == rows ? vector : vector.at(vector.address(), rows, bits);
  }
}
