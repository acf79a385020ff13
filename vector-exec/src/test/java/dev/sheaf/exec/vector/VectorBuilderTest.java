package dev.sheaf.exec.vector;

import static dev.sheaf.exec.vector.VectorBufferTest.assertHolds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.testing.SampledTest;
import dev.sheaf.exec.testing.Samples;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class VectorBuilderTest extends SampledTest {
  @Property(seed = "1")
  void keepsAllThatIsAppendedFromBorrowedVectors(@ForAll long seed) {
    Samples samples = samples(seed);
    PhysicalType type = samples.type();
    VectorBuilder builder = new VectorBuilder(type, samples.workspace);
    VectorBuffer borrowed = samples.workspace.newVectorBuffer();
    List<Value> expected = new ArrayList<>();
    for (int step = 0; step < 8; step++) {
      switch (samples.random.nextInt(12)) {
        case 0 -> {
          builder.reset();
          expected.clear();
        }
        case 1 -> {
          builder.release();
          expected.clear();
        }
        case 2, 3, 4, 5 -> {
          expected.add(samples.random.nextBoolean() ? Value.NULL : samples.values(type).get());
          builder.append(expected.getLast());
        }
        default -> {
          Samples.Column column = samples.column(type, samples.length());
          builder.append(
              samples.random.nextBoolean() ? column.vector() : borrowed.copy(column.vector()));
          expected.addAll(column.values());
        }
      }
      assertHolds(builder.build(), expected);
    }
  }

  @Example
  void isAsNarrowAsItsValuesAllow() {
    Samples samples = samples(0);
    VectorBuilder builder = new VectorBuilder(PhysicalType.INTEGER, samples.workspace);

    builder.append(IntegerVector.unbounded(samples.write(new long[] {100, 127}, 8), 8, 2, null));
    builder.append(Value.NULL);
    assertThat(builder.build()).extracting("width", "min", "max").containsExactly(1, 100L, 127L);
    builder.append(Value.of(128));
    assertThat(builder.build().width()).isEqualTo(2);
  }
}
