package dev.sheaf.exec.vector;

import static dev.sheaf.exec.testing.Samples.valuesOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class VectorBufferTest extends SampledTest {
  @Property(seed = "1")
  void oneBufferServesEveryOperationInTurn(@ForAll long seed) {
    Samples samples = samples(seed);
    VectorBuffer buffer = samples.workspace.newVectorBuffer();
    Selection selection = new Selection(samples.workspace.kernels());
    for (int round = 0; round < 3; round++) {
      int rows = Math.max(1, samples.length());
      PhysicalType type = samples.type();
      Samples.Column column = samples.column(type, rows);
      Vector vector = column.vector();
      List<Value> values = column.values();
      long[] mask = samples.mask(rows);
      selection.set(mask, rows);
      int[] picks = samples.random.ints(samples.length(), 0, rows).toArray();
      int to = samples.random.nextInt(rows + 1);
      int from = samples.random.nextInt(to + 1);

      assertHolds(buffer.flatten(vector), values);
      assertHolds(vector.slice(from, to - from), values.subList(from, to));
      assertHolds(
          buffer.select(vector, selection),
          IntStream.range(0, rows)
              .filter(row -> Bits.get(mask, row))
              .mapToObj(values::get)
              .toList());
      assertHolds(
          buffer.gather(vector, picks, picks.length),
          Arrays.stream(picks).mapToObj(values::get).toList());
      assertHolds(
          buffer.flatten(
              samples.workspace.newVectorBuffer().constant(values.getFirst(), type, rows)),
          Collections.nCopies(rows, values.getFirst()));
    }
  }

  @Property(seed = "1")
  void integersKeepTheirValuesAtEveryWidth(@ForAll long seed) {
    Samples samples = samples(seed);
    int rows = samples.length();
    IntegerVector vector =
        samples.integerVector(samples.integers(samples.width(), rows), samples.mask(rows));
    IntegerVector tight = vector.tightened(samples.workspace.kernels());
    VectorBuffer buffer = samples.workspace.newVectorBuffer();

    assertHolds(buffer.widen(vector), valuesOf(vector));
    for (int width = IntegerVector.widthFor(tight.min(), tight.max()); width <= 8; width *= 2) {
      IntegerVector resized = buffer.resize(tight, width);
      assertThat(resized.width()).isEqualTo(width);
      assertHolds(resized, valuesOf(vector));
    }
  }

  @Property(seed = "1")
  void aCopyOutlivesItsSource(@ForAll long seed) {
    Samples samples = samples(seed);
    VectorBuffer first = samples.workspace.newVectorBuffer();
    PhysicalType type = samples.type();
    Samples.Column column = samples.column(type, samples.length());
    FlatVector source = first.copy(column.vector());

    FlatVector copy = samples.workspace.newVectorBuffer().copy(source);
    first.copy(samples.column(type, source.length()).vector());

    assertHolds(copy, column.values());
  }

  /// Also checks what every vector promises of its NULLs and bounds.
  static void assertHolds(Vector vector, List<Value> expected) {
    assertThat(valuesOf(vector)).isEqualTo(expected);
    assertThat(vector.mayHaveNulls() || !expected.contains(Value.NULL)).isTrue();
    if (vector instanceof IntegerVector integers && integers.length() > 0) {
      LongSummaryStatistics stored =
          IntStream.range(0, integers.length()).mapToLong(integers::getLong).summaryStatistics();
      assertThat(stored.getMin()).isGreaterThanOrEqualTo(integers.min());
      assertThat(stored.getMax()).isLessThanOrEqualTo(integers.max());
      assertThat(IntegerVector.widthFor(integers.min(), integers.max()))
          .isLessThanOrEqualTo(integers.width());
    }
  }
}
