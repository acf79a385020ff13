package dev.sheaf.exec.domain;

import static java.util.Objects.requireNonNull;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.Rows;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Finds the rows of a vector that lie in a [Domain]: every comparison with constants, in scans and
/// in expressions, ends here. Used by one thread.
public final class DomainMatcher {
  private final Domain domain;
  private final PhysicalType type;
  private final Workspace workspace;
  private final List<Range> ranges;
  private final @Nullable IntegerRanges integerRanges;
  private final List<VectorBuilder> builders = new ArrayList<>();
  private final boolean listsStrings;
  private @Nullable ListedStrings listed;
  private @Nullable Ends ends;
  private @Nullable Dictionary dictionary;
  private @Nullable IntegerRanges codeRanges;

  /// The ranges' ends, as vectors that rows can be compared with.
  private record Ends(FlatVector lows, FlatVector highs) {}

  public DomainMatcher(Domain domain, PhysicalType type, Workspace workspace) {
    this.domain = domain;
    this.type = type;
    this.workspace = workspace;
    this.ranges = domain.ranges();
    this.listsStrings = type == PhysicalType.BYTES && ListedStrings.suit(domain);
    this.integerRanges = type == PhysicalType.INTEGER ? IntegerRanges.of(domain, workspace) : null;
  }

  public Domain domain() {
    return domain;
  }

  /// Returns its memory before the scope closes, for a filter that is often replaced.
  public void release() {
    builders.forEach(VectorBuilder::release);
    builders.clear();
    ends = null;
    Stream.of(integerRanges, codeRanges).filter(Objects::nonNull).forEach(IntegerRanges::release);
    if (listed != null) {
      listed.release();
      listed = null;
    }
  }

  /// Writes a bit for each row, of which there are at most [Batch#MAX_ROWS].
  public void match(Vector vector, long[] mask) {
    switch (vector) {
      case ConstantVector constant ->
          Bits.fill(mask, constant.length(), domain.contains(constant.get(0)));
      case DictionaryVector coded -> matchCodes(coded.dictionary(), coded.codes(), 0, mask);
      case IntegerVector integers -> matchOffsets(integers, 0, mask);
      case FlatVector flat -> {
        matchFlat(flat, mask);
        applyNulls(flat, mask);
      }
    }
  }

  /// Like [#match], for integers that are held as their distance from `base`.
  public void matchOffsets(IntegerVector offsets, long base, long[] mask) {
    requireNonNull(integerRanges).match(offsets, base, mask);
    applyNulls(offsets, mask);
  }

  /// Like [#match], for codes that are held as their distance from `base`.
  public void matchCodes(Dictionary entries, IntegerVector offsets, long base, long[] mask) {
    codeRanges(entries).match(offsets, base, mask);
    applyNulls(offsets, mask);
  }

  @SuppressWarnings("ReferenceEquality") // A dictionary's identity stands for its entries.
  private IntegerRanges codeRanges(Dictionary entries) {
    if (entries != dictionary || codeRanges == null) {
      if (codeRanges != null) {
        codeRanges.release();
      }
      dictionary = entries;
      codeRanges = entries.isSorted() ? searchEntries(entries) : testEntries(entries);
    }
    return codeRanges;
  }

  private IntegerRanges searchEntries(Dictionary sorted) {
    LongStream.Builder lows = LongStream.builder();
    LongStream.Builder highs = LongStream.builder();
    domain.forEachRunIn(
        sorted,
        (from, to) -> {
          lows.add(from);
          highs.add(to - 1);
        });
    return new IntegerRanges(lows.build().toArray(), highs.build().toArray(), workspace);
  }

  private IntegerRanges testEntries(Dictionary unsorted) {
    int size = unsorted.size();
    long[] passing = new long[Bits.words(size)];
    long[] part = new long[Bits.words(Batch.MAX_ROWS)];
    for (int from = 0; from < size; from += Batch.MAX_ROWS) {
      int count = Math.min(Batch.MAX_ROWS, size - from);
      match(unsorted.entries().slice(from, count), part);
      System.arraycopy(part, 0, passing, from >>> 6, Bits.words(count));
    }
    return IntegerRanges.ofSetBits(passing, size, workspace);
  }

  /// Corrects the bits of NULL rows, for values that were matched without their validity.
  public void applyNulls(long @Nullable [] validity, int rows, long[] mask) {
    if (validity != null && domain.includesNull()) {
      Bits.orNot(mask, validity, rows);
    } else if (validity != null) {
      Bits.and(mask, validity, rows);
    }
  }

  private void applyNulls(FlatVector vector, long[] mask) {
    applyNulls(vector.validity(), vector.length(), mask);
  }

  private void matchFlat(FlatVector vector, long[] mask) {
    int rows = vector.length();
    if (vector instanceof RealVector reals && ranges.size() == 1 && matchReals(reals, mask)) {
      return;
    }
    Bits.fill(mask, rows, false);
    if (ranges.isEmpty()) {
      return;
    }
    if (listsStrings) {
      listed = listed == null ? new ListedStrings(domain, workspace) : listed;
      listed.match((BytesVector) vector, mask);
      return;
    }
    Ends bounds = ends();
    for (int row = 0; row < rows; row++) {
      mask[row >>> 6] |= (contains(vector, row, bounds) ? 1L : 0L) << row;
    }
  }

  /// Handles one range whose ends are finite or open, which is all but the rarest.
  private boolean matchReals(RealVector vector, long[] mask) {
    Range range = ranges.getFirst();
    boolean openAbove = range.high().isNull();
    if (!isFiniteOrOpen(range.low())
        || !isFiniteOrOpen(range.high())
        || (openAbove && range.low().isNull())) {
      return false;
    }
    double low = Double.NEGATIVE_INFINITY;
    if (range.low() instanceof Value.Real(double end)) {
      low = range.lowIncluded() ? end : Math.nextUp(end);
    }
    double high = Math.nextDown(low);
    if (range.high() instanceof Value.Real(double end)) {
      high = range.highIncluded() ? end : Math.nextDown(end);
    }
    // NaN is above every number, so an open upper end is the negation of what lies below.
    double from = openAbove ? Double.NEGATIVE_INFINITY : low;
    workspace.kernels().match().betweenReals(vector.address(), vector.length(), from, high, mask);
    if (openAbove) {
      Bits.not(mask, vector.length());
    }
    return true;
  }

  private static boolean isFiniteOrOpen(Value end) {
    return end.isNull() || Double.isFinite(end.asDouble());
  }

  private boolean contains(FlatVector vector, int row, Ends bounds) {
    int low = 0;
    int high = ranges.size();
    while (low < high) {
      int middle = (low + high) >>> 1;
      Range range = ranges.get(middle);
      if (!range.high().isNull()
          && Rows.compare(bounds.highs, middle, vector, row) < (range.highIncluded() ? 0 : 1)) {
        low = middle + 1;
      } else if (!range.low().isNull()
          && Rows.compare(vector, row, bounds.lows, middle) < (range.lowIncluded() ? 0 : 1)) {
        high = middle;
      } else {
        return true;
      }
    }
    return false;
  }

  private Ends ends() {
    if (ends == null) {
      ends = new Ends(vectorOf(Range::low), vectorOf(Range::high));
    }
    return ends;
  }

  private FlatVector vectorOf(Function<Range, Value> end) {
    VectorBuilder builder = new VectorBuilder(type, workspace);
    builders.add(builder);
    ranges.forEach(range -> builder.append(end.apply(range)));
    return builder.build();
  }
}
