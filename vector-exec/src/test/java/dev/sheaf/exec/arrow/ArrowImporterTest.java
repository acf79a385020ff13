package dev.sheaf.exec.arrow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.arrow.memory.BufferAllocator;
import org.apache.arrow.memory.RootAllocator;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VariableWidthFieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.impl.UnionListWriter;
import org.apache.arrow.vector.dictionary.Dictionary;
import org.apache.arrow.vector.dictionary.DictionaryProvider.MapDictionaryProvider;
import org.apache.arrow.vector.types.DateUnit;
import org.apache.arrow.vector.types.IntervalUnit;
import org.apache.arrow.vector.types.TimeUnit;
import org.apache.arrow.vector.types.pojo.ArrowType;
import org.apache.arrow.vector.types.pojo.DictionaryEncoding;
import org.apache.arrow.vector.types.pojo.FieldType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ArrowImporterTest {
  private static final String LONG_TEXT = "more than twelve bytes, né";

  private final BufferAllocator allocator = new RootAllocator();
  private final MemoryBudget budget = new MemoryBudget(1 << 26);
  private final Workspace workspace = new Workspace(budget.newScope(), Kernels.SIMD);
  private final MapDictionaryProvider dictionaries = new MapDictionaryProvider();
  private final List<FieldVector> vectors = new ArrayList<>();

  @AfterEach
  void release() {
    vectors.forEach(FieldVector::close);
    allocator.close();
    workspace.memory().close();
    budget.close();
  }

  @ParameterizedTest
  @ValueSource(ints = {8, 16, 32, 64})
  void unsignedIntegersWiden(int bits) {
    Value greatest = Value.of(BigInteger.ONE.shiftLeft(bits).subtract(BigInteger.ONE));
    assertThat(read(integers(new ArrowType.Int(bits, false), -1L, null, 5L)))
        .containsExactly(greatest, Value.NULL, Value.of(5));
  }

  @Test
  void timesBecomeMicroseconds() {
    assertThat(read(integers(new ArrowType.Timestamp(TimeUnit.SECOND, null), -2L)))
        .containsExactly(Value.of(-2_000_000));
    assertThat(read(integers(new ArrowType.Timestamp(TimeUnit.NANOSECOND, "Asia/Tokyo"), 7000L)))
        .containsExactly(Value.of(7));
    assertThat(read(integers(new ArrowType.Time(TimeUnit.MILLISECOND, 32), 3L)))
        .containsExactly(Value.of(3000));
    assertThat(read(integers(new ArrowType.Date(DateUnit.MILLISECOND), -86_400_000L)))
        .containsExactly(Value.of(-1));
  }

  @Test
  void valuesThatCannotBeHeldExactlyAreRefused() {
    assertRefused(
        integers(new ArrowType.Timestamp(TimeUnit.NANOSECOND, null), 1001L), "finer than");
    assertRefused(integers(new ArrowType.Date(DateUnit.MILLISECOND), 1L), "finer than");
    assertRefused(
        integers(new ArrowType.Timestamp(TimeUnit.SECOND, null), 1L << 58), "outside the range");
    assertRefused(integers(new ArrowType.Date(DateUnit.DAY), 2_932_897L), "outside the range");
    assertRefused(integers(new ArrowType.Time(TimeUnit.SECOND, 32), 86_400L), "outside the range");
  }

  @ParameterizedTest
  @ValueSource(ints = {128, 256})
  void decimalsMustFitTheirPrecision(int bits) {
    ArrowType type = new ArrowType.Decimal(3, 1, bits);
    assertThat(read(integers(type, 999L, -999L))).containsExactly(Value.of(999), Value.of(-999));
    assertRefused(integers(type, 1000L), "outside the range of DECIMAL(3,1)");
    assertRefused(integers(type, -1000L), "outside the range of DECIMAL(3,1)");
    FieldVector huge = integers(type, 1L);
    huge.getDataBuffer().setByte(bits / 8 - 1, 1);
    assertRefused(huge, "outside the range");
  }

  @Test
  void whatANullRowHoldsIsIgnored() {
    FieldVector dates = integers(new ArrowType.Date(DateUnit.DAY), (long) Integer.MAX_VALUE, 1L);
    dates.setNull(0);
    assertThat(read(dates)).containsExactly(Value.NULL, Value.of(1));
  }

  static List<ArrowType> stringTypes() {
    return List.of(
        ArrowType.Utf8.INSTANCE, ArrowType.LargeUtf8.INSTANCE, ArrowType.Utf8View.INSTANCE);
  }

  @ParameterizedTest
  @MethodSource("stringTypes")
  void stringsOfEveryLayoutAreReadAcrossBatches(ArrowType type) {
    List<String> texts =
        IntStream.range(0, Batch.MAX_ROWS + 9)
            .mapToObj(i -> i % 5 == 0 ? null : i % 2 == 0 ? LONG_TEXT + i : "" + i)
            .toList();
    assertThat(read(strings(type, texts.toArray(String[]::new))))
        .isEqualTo(texts.stream().map(text -> text == null ? Value.NULL : Value.of(text)).toList());
  }

  @ParameterizedTest
  @MethodSource("stringTypes")
  void aCharacterSplitBetweenRowsIsNotUtf8(ArrowType type) {
    var vector = (VariableWidthFieldVector) create(FieldType.nullable(type));
    vector.setSafe(0, new byte[] {(byte) 0xc3});
    vector.setSafe(1, new byte[] {(byte) 0xa9});
    vector.setValueCount(2);
    assertRefused(vector, "not valid UTF-8");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void offsetsOutsideTheDataAreRefused(int position) {
    for (int offset : new int[] {-1, Integer.MAX_VALUE}) {
      FieldVector vector = strings(ArrowType.Utf8.INSTANCE, "a", "b");
      try (VectorSchemaRoot root = VectorSchemaRoot.of(vector)) {
        vector.getOffsetBuffer().setInt(4L * position, offset);
        assertThatThrownBy(() -> read(root))
            .hasMessageContaining("Column 'c' is not valid Arrow data");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 8, 12})
  void viewsOutsideTheDataAreRefused(int part) {
    for (int value : new int[] {-1, 1 << 30}) {
      FieldVector vector = strings(ArrowType.Utf8View.INSTANCE, LONG_TEXT);
      vector.getDataBuffer().setInt(part, value);
      assertRefused(vector, "outside its buffers");
    }
  }

  @Test
  void dictionariesAreDecodedAndTheirIndexesChecked() {
    ArrowType.Int index = new ArrowType.Int(8, true);
    DictionaryEncoding encoding = new DictionaryEncoding(4, false, index);
    dictionaries.put(
        new Dictionary(strings(ArrowType.Utf8.INSTANCE, "a", null, LONG_TEXT), encoding));
    FieldType type = new FieldType(true, index, encoding);
    assertThat(read(integers(type, 2L, null, 1L, 0L)))
        .containsExactly(Value.of(LONG_TEXT), Value.NULL, Value.NULL, Value.of("a"));
    assertRefused(integers(type, 3L), "outside its dictionary");
    assertRefused(integers(type, -1L), "outside its dictionary");
    dictionaries.put(new Dictionary(strings(ArrowType.Utf8.INSTANCE), encoding));
    assertThat(read(integers(type, null, null))).containsExactly(Value.NULL, Value.NULL);
  }

  @Test
  void aNullInAColumnThatDeclaresNoneIsRefused() {
    assertRefused(
        integers(FieldType.notNullable(new ArrowType.Int(32, true)), 1L, null), "has a NULL");
  }

  @Test
  void aDurationBecomesItsMicroseconds() {
    assertThat(read(integers(new ArrowType.Duration(TimeUnit.SECOND), -2L)))
        .containsExactly(Value.of(-2_000_000L));
  }

  @Test
  void typesWithoutAnSqlTypeAreRefused() {
    assertRefused(
        integers(new ArrowType.Interval(IntervalUnit.YEAR_MONTH), 1L), "which no SQL type holds");
    assertRefused(integers(new ArrowType.Decimal(40, 0, 256), 1L), "which no SQL type holds");
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2})
  void listOffsetsOutsideTheElementsAreRefused(int position) {
    for (int offset : new int[] {-1, 4, Integer.MAX_VALUE}) {
      ListVector lists = (ListVector) create(FieldType.nullable(ArrowType.List.INSTANCE));
      UnionListWriter writer = lists.getWriter();
      for (int row = 0; row < 2; row++) {
        writer.setPosition(row);
        writer.startList();
        writer.writeInt(row);
        writer.endList();
      }
      lists.setValueCount(2);
      try (VectorSchemaRoot root = VectorSchemaRoot.of(lists)) {
        assertThat(read(root))
            .map(list -> ValueText.format(list, DataType.array(DataType.INT)))
            .containsExactly("[0]", "[1]");
        lists.getOffsetBuffer().setInt(4L * position, offset);
        assertThatThrownBy(() -> read(root))
            .hasMessageContaining("Column 'c' is not valid Arrow data");
      }
    }
  }

  private FieldVector integers(ArrowType type, Long... values) {
    return integers(FieldType.nullable(type), values);
  }

  /// A vector of any fixed-width type, from the numbers in its data buffer.
  private FieldVector integers(FieldType type, Long... values) {
    var vector = (BaseFixedWidthVector) create(type);
    int width = vector.getTypeWidth();
    for (int row = 0; row < values.length; row++) {
      for (int at = 0; values[row] != null && at < width; at++) {
        vector.setIndexDefined(row);
        vector
            .getDataBuffer()
            .setByte((long) row * width + at, (byte) (values[row] >> Math.min(8 * at, 63)));
      }
    }
    vector.setValueCount(values.length);
    return vector;
  }

  private FieldVector strings(ArrowType type, String... texts) {
    var vector = (VariableWidthFieldVector) create(FieldType.nullable(type));
    for (int row = 0; row < texts.length; row++) {
      if (texts[row] != null) {
        vector.setSafe(row, texts[row].getBytes(StandardCharsets.UTF_8));
      }
    }
    vector.setValueCount(texts.length);
    return vector;
  }

  private FieldVector create(FieldType type) {
    vectors.add(type.createNewSingleVector("c", allocator, null));
    vectors.getLast().allocateNew();
    return vectors.getLast();
  }

  private List<Value> read(FieldVector vector) {
    return read(VectorSchemaRoot.of(vector));
  }

  private List<Value> read(VectorSchemaRoot root) {
    List<Value> values = new ArrayList<>();
    new ArrowImporter(root.getSchema(), dictionaries, workspace)
        .read(
            root,
            batch ->
                IntStream.range(0, batch.rows())
                    .mapToObj(batch.column(0)::get)
                    .forEach(values::add));
    return values;
  }

  private void assertRefused(FieldVector vector, String reason) {
    assertThatThrownBy(() -> read(vector))
        .isInstanceOf(SheafException.class)
        .hasMessageContainingAll("Column 'c'", reason);
  }
}
