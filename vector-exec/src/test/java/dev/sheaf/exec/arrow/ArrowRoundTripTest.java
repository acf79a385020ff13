package dev.sheaf.exec.arrow;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.nested.NestedValues;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.TypeKind;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.util.ValueVectorUtility;

class ArrowRoundTripTest {
  private static final List<DataType> TYPES =
      List.of(
          DataType.NULL,
          DataType.BOOLEAN,
          DataType.TINYINT,
          DataType.SMALLINT,
          DataType.INT,
          DataType.BIGINT,
          DataType.FLOAT,
          DataType.DOUBLE,
          DataType.decimal(9, 2),
          DataType.decimal(38, 10),
          DataType.VARCHAR,
          DataType.VARBINARY,
          DataType.DATE,
          DataType.DATETIME,
          DataType.TIMESTAMPTZ,
          DataType.TIME,
          DataType.JSON,
          DataType.array(DataType.NULL),
          DataType.array(DataType.array(DataType.VARCHAR)),
          DataType.map(DataType.DATE, DataType.array(DataType.BOOLEAN)),
          DataType.array(
              DataType.struct(
                  List.of("a", "b"),
                  List.of(DataType.map(DataType.VARCHAR, DataType.JSON), DataType.FLOAT))));
  private static final List<Field> FIELDS =
      TYPES.stream().map(type -> new Field(type.toString(), type, true)).toList();

  @Property(tries = 40, seed = "7")
  void everyValueComesBackHoweverBatchesAreCutAndJoined(
      @ForAll long seed, @ForAll @IntRange(min = 2000, max = 200_000) int targetBytes) {
    Random random = new Random(seed);
    List<List<Value>> sent = new ArrayList<>();
    List<List<Value>> received = new ArrayList<>();
    try (MemoryBudget budget = new MemoryBudget(1 << 28);
        MemoryScope memory = budget.newScope();
        BufferAllocator allocator = new RootAllocator();
        VectorSchemaRoot root = VectorSchemaRoot.create(ArrowTypes.toArrow(FIELDS), allocator)) {
      Workspace workspace =
          new Workspace(memory, random.nextBoolean() ? Kernels.SIMD : Kernels.PLAIN);
      ArrowImporter importer = new ArrowImporter(root.getSchema(), workspace);
      Runnable consumer =
          () -> {
            ValueVectorUtility.validateFull(root);
            assertThat(root.getFieldVectors().stream().mapToInt(FieldVector::getBufferSize).sum())
                .isLessThanOrEqualTo(targetBytes);
            importer.read(root, batch -> addRows(batch, received));
          };
      ArrowExporter exporter = new ArrowExporter(FIELDS, root, targetBytes, workspace, consumer);
      for (int i = 0; i < 5; i++) {
        int rows = 1 + random.nextInt(200);
        Batch batch =
            Batch.of(
                rows, TYPES.stream().map(type -> vector(type, rows, random, workspace)).toList());
        addRows(batch, sent);
        exporter.append(batch);
      }
      exporter.flush();
      assertThat(importer.fields()).isEqualTo(FIELDS);
    }
    assertThat(received).isEqualTo(sent);
  }

  private static void addRows(Batch batch, List<List<Value>> rows) {
    for (int row = 0; row < batch.rows(); row++) {
      int index = row;
      rows.add(
          IntStream.range(0, batch.columnCount())
              .mapToObj(i -> batch.column(i).get(index))
              .toList());
    }
  }

  private static Vector vector(DataType type, int rows, Random random, Workspace workspace) {
    int shape = type.equals(DataType.NULL) ? 0 : random.nextInt(4);
    int shift = random.nextInt(Long.SIZE);
    boolean nulls = random.nextBoolean();
    Supplier<Value> values = () -> value(type, random, shift);
    if (shape == 0) {
      return workspace
          .newVectorBuffer()
          .constant(nulls ? Value.NULL : values.get(), type.physical(), rows);
    }
    Supplier<Value> cells = shape == 1 ? () -> Value.of(random.nextInt(3)) : values;
    FlatVector flat =
        VectorBuilder.of(
            shape == 1 ? PhysicalType.INTEGER : type.physical(),
            Stream.generate(() -> nulls && random.nextInt(4) == 0 ? Value.NULL : cells.get())
                .limit(rows)
                .toList(),
            workspace);
    if (shape != 1) {
      return flat;
    }
    FlatVector entries =
        VectorBuilder.of(type.physical(), Stream.generate(values).limit(3).toList(), workspace);
    return new DictionaryVector(new Dictionary(entries, false), (IntegerVector) flat);
  }

  /// @param shift how much narrower than their type the integers are
  private static Value value(DataType type, Random random, int shift) {
    long bits = random.nextLong() >> shift;
    return switch (type.kind()) {
      case NULL -> Value.NULL;
      case BOOLEAN -> Value.of(random.nextBoolean());
      case TINYINT -> Value.of((byte) bits);
      case SMALLINT -> Value.of((short) bits);
      case INT -> Value.of(bits >> 32);
      case BIGINT -> Value.of(bits);
      case FLOAT -> Value.of((double) random.nextFloat());
      case DOUBLE -> Value.of(random.nextGaussian());
      case DECIMAL ->
          Value.of(BigInteger.valueOf(bits).pow(3).remainder(BigInteger.TEN.pow(type.precision())));
      case CHAR, VARCHAR ->
          Value.of("aé€😀".repeat(random.nextInt(3)) + "x".repeat(random.nextInt(15)));
      case VARBINARY -> Value.of(BigInteger.valueOf(bits).pow(random.nextInt(4)).toByteArray());
      case DATE -> Value.of(bits % 700_000);
      case DATETIME, TIMESTAMPTZ -> Value.of(bits % 60_000_000_000_000_000L);
      case TIME -> Value.of(Math.floorMod(bits, 86_400_000_000L));
      case JSON -> ValueText.parse("{\"a\": [%d]}".formatted(bits), type);
      case ARRAY, MAP, STRUCT -> {
        List<Value> elements = new ArrayList<>();
        for (int left = type.kind() == TypeKind.STRUCT ? 1 : random.nextInt(3); left > 0; left--) {
          for (Field part : type.fields()) {
            boolean isNull = !part.name().equals("key") && random.nextInt(5) == 0;
            elements.add(isNull ? Value.NULL : value(part.type(), random, shift));
          }
        }
        yield NestedValues.of(type, elements);
      }
      case LARGEINT, HLL, BITMAP ->
          throw new IllegalArgumentException(type + " comes back as another type");
    };
  }
}
