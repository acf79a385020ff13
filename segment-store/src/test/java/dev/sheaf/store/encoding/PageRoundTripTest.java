package dev.sheaf.store.encoding;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.store.Columns;
import dev.sheaf.store.Columns.IntegerShape;
import dev.sheaf.store.io.Input;
import dev.sheaf.store.io.Output;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.lifecycle.AfterTry;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PageRoundTripTest {
  private static final List<DataType> TYPES =
      List.of(DataType.BIGINT, DataType.decimal(38, 0), DataType.DOUBLE, DataType.VARBINARY);

  private final MemoryBudget budget = new MemoryBudget(1 << 30);
  private MemoryScope memory = budget.newScope();

  @AfterTry
  @AfterEach
  void releaseMemory() {
    memory.close();
    budget.close();
    memory = budget.newScope();
  }

  @Property(tries = 1500, seed = "1")
  void integersComeBackUnderEachEncoding(
      @ForAll IntegerShape shape,
      @ForAll Encoding encoding,
      @ForAll boolean nested,
      @ForAll @IntRange(min = 1, max = 20_000) int rows,
      @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    long[] values = Columns.integers(shape, rows, random);
    Set<Encoding> allowed =
        nested ? EnumSet.allOf(Encoding.class) : EnumSet.of(encoding, Encoding.BYTE_PACKED);
    Workspace writing = workspace(random);
    Output out = new Output(writing);
    new IntegerEncoder(allowed, writing).plan(values, rows).write(out);

    IntegerStream stream = IntegerStream.parse(new Input(out.address(), out.size()), rows);

    Workspace reading = workspace(random);
    Scratch scratch = new Scratch(reading);
    for (int round = 0; round < 4; round++) {
      int from = round == 0 ? 0 : random.nextInt(rows);
      int count = round == 0 ? rows : random.nextInt(rows - from) + 1;
      IntegerVector read = stream.read(from, count, reading.newVectorBuffer(), scratch);
      long[] decoded = IntStream.range(0, count).mapToLong(read::getLong).toArray();
      assertThat(decoded).isEqualTo(Arrays.copyOfRange(values, from, from + count));
      assertThat(Arrays.stream(decoded).min().orElseThrow()).isGreaterThanOrEqualTo(read.min());
      assertThat(Arrays.stream(decoded).max().orElseThrow()).isLessThanOrEqualTo(read.max());
      assertThat(stream.get(from, scratch)).isEqualTo(values[from]);
    }
  }

  @Property(tries = 600, seed = "2")
  void pagesOfEveryTypeComeBackWholeAndBySelection(
      @ForAll @IntRange(min = 0, max = 3) int typeIndex,
      @ForAll @IntRange(min = 1, max = 12_000) int rows,
      @ForAll long seed) {
    SplittableRandom random = new SplittableRandom(seed);
    DataType type = TYPES.get(typeIndex);
    List<Value> values = Columns.random(type, rows, random);
    Workspace workspace = workspace(random);
    PageEncoder encoder = encoder(type.physical(), values, workspace);
    Scratch scratch = new Scratch(workspace);
    VectorBuffer buffer = workspace.newVectorBuffer();
    Selection selection = new Selection(workspace.kernels());

    for (int first = 0; first < rows; ) {
      Output out = new Output(workspace);
      int taken = encoder.encode(first, out);
      Page page = Page.parse(new Input(out.address(), out.size()), taken);
      int from = random.nextBoolean() ? 0 : random.nextInt(taken);
      int count = Math.min(Batch.MAX_ROWS, taken - from);
      List<Value> expected = values.subList(first + from, first + from + count);
      assertThat(Columns.values(page.read(from, count, buffer, scratch))).isEqualTo(expected);

      double share = Math.pow(random.nextDouble(), 6);
      Bits.fill(selection.mask(), count, false);
      int[] chosen = IntStream.range(0, count).filter(_ -> random.nextDouble() < share).toArray();
      Arrays.stream(chosen).forEach(row -> Bits.set(selection.mask(), row));
      selection.update(count);
      assertThat(Columns.values(page.read(from, selection, buffer, scratch)))
          .isEqualTo(Arrays.stream(chosen).mapToObj(expected::get).toList());
      first += taken;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "CONSTANT, CONSTANT, 0.1",
    "EXTREMES, BYTE_PACKED, 64.1",
    "ASCENDING, DELTA, 10.3",
    "DESCENDING, DELTA, 3.3",
    "RUNS, RUN_LENGTH, 0.4",
    "SPARSE, SPARSE, 3.3",
    "STEPPED, SCALED, 13.1",
    "FEW_VARYING_BITS, BIT_SHUFFLED, 11.1"
  })
  void eachShapeGetsItsEncoding(IntegerShape shape, Encoding expected, double bitsPerValue) {
    int rows = 16_384;
    long[] values = Columns.integers(shape, rows, new SplittableRandom(7));
    Workspace workspace = new Workspace(memory, Kernels.SIMD);

    Plan plan = new IntegerEncoder(EnumSet.allOf(Encoding.class), workspace).plan(values, rows);

    assertThat(plan.encoding()).isEqualTo(expected);
    assertThat(8.0 * (double) plan.bytes() / rows).isLessThan(bitsPerValue);
  }

  @Test
  void smallRangesAreBitPacked() {
    long[] values = new SplittableRandom(7).longs(4096, 5000, 5032).toArray();
    Workspace workspace = new Workspace(memory, Kernels.SIMD);

    Plan plan = new IntegerEncoder(EnumSet.allOf(Encoding.class), workspace).plan(values, 4096);

    assertThat(plan.encoding()).isEqualTo(Encoding.BIT_PACKED);
    assertThat(plan.bytes()).isLessThan(4096 * 5 / 8 + 32);
  }

  @Test
  void pricesAreStoredAsIntegersDespiteAnOddValue() {
    List<Value> prices = new ArrayList<>();
    new SplittableRandom(7).ints(4096, 0, 60_000).forEach(c -> prices.add(Value.of(c / 100.0)));
    prices.set(100, Value.of(Double.NaN));

    assertFirstPage(PhysicalType.REAL, prices, PageKind.DECIMAL_REALS, 2.3);
  }

  @Test
  void longStringsGetASymbolTable() {
    List<Value> urls =
        new SplittableRandom(7)
            .ints(4096, 0, 1_000_000)
            .mapToObj(id -> Value.of("https://example.org/catalogue/item?id=" + id + "&ref=search"))
            .toList();

    assertFirstPage(PhysicalType.BYTES, urls, PageKind.SYMBOL_STRINGS, 16);
  }

  @Test
  void symbolsEndWithTheirStringsThoughThoseHoldZeros() {
    SplittableRandom random = new SplittableRandom(7);
    List<String> pieces = List.of("", "\0", "a\0", "\0\0\0b", "a", "the quick brown fox ");
    List<Value> strings = new ArrayList<>();
    for (int row = 0; row < 4096; row++) {
      String text =
          random
              .ints(random.nextInt(12), 0, pieces.size())
              .mapToObj(pieces::get)
              .collect(Collectors.joining());
      strings.add(row % 50 == 7 ? Value.NULL : Value.of(row == 99 ? text.repeat(300) : text));
    }

    assertFirstPage(PhysicalType.BYTES, strings, PageKind.SYMBOL_STRINGS, 16);
  }

  private void assertFirstPage(
      PhysicalType type, List<Value> values, PageKind kind, double bytesPerRow) {
    Workspace workspace = new Workspace(memory, Kernels.SIMD);
    Output out = new Output(workspace);
    int rows = encoder(type, values, workspace).encode(0, out);
    Page page = Page.parse(new Input(out.address(), out.size()), rows);

    assertThat(page.kind()).isEqualTo(kind);
    assertThat((double) out.size() / rows).isLessThan(bytesPerRow);
    assertThat(
            Columns.values(page.read(0, rows, workspace.newVectorBuffer(), new Scratch(workspace))))
        .isEqualTo(values.subList(0, rows));
  }

  private static PageEncoder encoder(PhysicalType type, List<Value> values, Workspace workspace) {
    FlatVector column = VectorBuilder.of(type, values, workspace);
    return new PageEncoder(column, false, 32_768, EnumSet.allOf(Encoding.class), workspace);
  }

  private Workspace workspace(SplittableRandom random) {
    return new Workspace(memory, random.nextBoolean() ? Kernels.SIMD : Kernels.PLAIN);
  }
}
