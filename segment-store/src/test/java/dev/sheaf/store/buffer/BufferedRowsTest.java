package dev.sheaf.store.buffer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.schema.Compression;
import dev.sheaf.store.schema.StoredColumn;
import dev.sheaf.store.schema.TabletSchema;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class BufferedRowsTest {
  private static final List<DataType> TYPES =
      List.of(
          DataType.BOOLEAN,
          DataType.SMALLINT,
          DataType.DATE,
          DataType.BIGINT,
          DataType.decimal(38, 2),
          DataType.DOUBLE,
          DataType.VARCHAR);

  private final MemoryBudget budget = new MemoryBudget(256 << 20);
  private final Workspace workspace = new Workspace(budget.newScope(), Kernels.SIMD);
  private final VectorBuffer scratch = workspace.newVectorBuffer();

  @AfterEach
  void release() {
    workspace.memory().close();
    budget.close();
  }

  /// Versions branch too, as when an entry is refused after its rows were appended.
  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void everyVersionKeepsItsRowsWhateverIsAppendedOrSkippedLater(long seed) {
    Random random = new Random(seed);
    for (DataType type : TYPES) {
      List<List<Value>> expected = new ArrayList<>(List.of(values(type, random)));
      List<BufferedRows> versions = new ArrayList<>(List.of(buffer(type, expected.getFirst())));
      for (int step = 0; step < 60; step++) {
        int base = random.nextInt(4) == 0 ? random.nextInt(versions.size()) : versions.size() - 1;
        List<Value> rows = expected.get(base);
        List<Value> added = values(type, random);
        versions.add(versions.get(base).append(buffer(type, added)));
        expected.add(Stream.concat(rows.stream(), added.stream()).toList());
      }
      for (int version = 0; version < versions.size(); version++) {
        List<Value> rows = expected.get(version);
        int from = random.nextInt(rows.size());
        assertThat(versions.get(version).rows()).isEqualTo(rows.size());
        assertThat(read(versions.get(version), 0)).isEqualTo(rows);
        assertThat(read(versions.get(version), from)).isEqualTo(rows.subList(from, rows.size()));
      }
    }
  }

  @Test
  void doesNotReadPastItsOwnRows() {
    BufferedRows one = buffer(DataType.VARCHAR, List.of(Value.of("a")));
    BufferedRows two = one.append(one);
    var _ = two.append(one);
    assertThatThrownBy(() -> two.read(5, 1, 2, scratch))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  private List<Value> read(BufferedRows rows, int from) {
    Vector vector = rows.read(5, from, rows.rows() - from, scratch);
    return IntStream.range(0, vector.length()).mapToObj(vector::get).toList();
  }

  private BufferedRows buffer(DataType type, List<Value> values) {
    TabletSchema schema =
        new TabletSchema(
            List.of(new StoredColumn(5, type, false, false)), List.of(), Compression.LZ4);
    Vector column = VectorBuilder.of(type.physical(), values, workspace);
    return BufferedRows.copyOf(schema, Batch.of(values.size(), List.of(column)), scratch);
  }

  private static List<Value> values(DataType type, Random random) {
    boolean nulls = random.nextBoolean();
    return Stream.generate(() -> nulls && random.nextInt(3) == 0 ? Value.NULL : value(type, random))
        .limit(random.nextInt(1, 90))
        .toList();
  }

  private static Value value(DataType type, Random random) {
    return switch (type.kind()) {
      case BOOLEAN -> Value.of(random.nextBoolean());
      case SMALLINT -> Value.of((short) random.nextInt());
      case DATE -> Value.of(random.nextInt());
      case DECIMAL -> Value.ofHalves(random.nextInt(-1, 2), random.nextLong());
      case DOUBLE -> Value.of(random.nextGaussian());
      case VARCHAR ->
          Value.of(
              Long.toString(random.nextLong())
                  .substring(random.nextInt(12))
                  .repeat(random.nextInt(3)));
      default -> Value.of(random.nextLong());
    };
  }
}
