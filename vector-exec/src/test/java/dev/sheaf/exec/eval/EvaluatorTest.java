package dev.sheaf.exec.eval;

import static dev.sheaf.exec.expr.Calls.call;
import static dev.sheaf.exec.expr.Expressions.literal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.domain.Domain;
import dev.sheaf.exec.domain.Range;
import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.operator.FilterOperator;
import dev.sheaf.exec.operator.ProjectOperator;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.ConstantVector;
import dev.sheaf.exec.vector.Dictionary;
import dev.sheaf.exec.vector.DictionaryVector;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.SelectedBatch;
import dev.sheaf.exec.vector.Selection;
import dev.sheaf.exec.vector.Vector;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.VectorBuilder;
import dev.sheaf.exec.vector.Workspace;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// The work that the evaluator avoids, and the shapes that later operators rely on.
class EvaluatorTest {
  private static final int ROWS = 1000;
  private static final Column NUMBER = new Column(0, DataType.INT);
  private static final Column TEXT = new Column(0, DataType.VARCHAR);
  private static final Column TIME = new Column(0, DataType.DATETIME);

  private final MemoryBudget budget = new MemoryBudget(1 << 26);
  private final Workspace workspace = new Workspace(budget.newScope(), Kernels.SIMD);

  @AfterEach
  void close() {
    workspace.memory().close();
    budget.close();
  }

  @Test
  void aFunctionOfADictionaryIsComputedOnce() {
    Evaluator evaluator = evaluator(call("upper", TEXT));
    Batch batch = batch(coded(List.of("ash", "elm"), row -> row % 2));

    DictionaryVector first = (DictionaryVector) evaluator.evaluate(batch).column(0);
    DictionaryVector second = (DictionaryVector) evaluator.evaluate(batch).column(0);

    assertThat(second.dictionary()).isSameAs(first.dictionary());
    assertThat(second.get(1)).isEqualTo(Value.of("ELM"));
  }

  @Test
  void aLargeDictionaryWaitsForEnoughRows() {
    Evaluator evaluator = evaluator(call("length", TEXT));
    Batch batch =
        batch(
            coded(
                IntStream.range(0, 10 * ROWS).mapToObj(Integer::toString).toList(),
                row -> 10L * row));

    for (int seen = 1; seen <= 10; seen++) {
      Vector lengths = evaluator.evaluate(batch).column(0);
      assertThat(lengths instanceof DictionaryVector).isEqualTo(seen == 10);
      assertThat(lengths.get(ROWS - 1)).isEqualTo(Value.of(4));
    }
  }

  @Test
  void anEntryThatNoRowUsesRaisesNoError() {
    Evaluator evaluator = evaluator(Expressions.cast(TEXT, DataType.INT));
    Vector numbers = evaluator.evaluate(batch(coded(List.of("12", "twelve"), _ -> 0))).column(0);
    assertThat(numbers.get(ROWS - 1)).isEqualTo(Value.of(12));
  }

  @Test
  void aMonotonicFunctionOfNearbyTimesIsAConstant() {
    Batch oneDay = batch(integers(row -> 3 * Dates.DAY + row * Dates.MINUTE));
    Batch results =
        evaluator(
                call("to_date", TIME),
                call("year", TIME),
                call("date_trunc", TIME, literal("day")),
                call("dayname", TIME))
            .evaluate(oneDay);

    assertThat(IntStream.range(0, 4).mapToObj(results::column))
        .allMatch(ConstantVector.class::isInstance)
        .extracting(vector -> vector.get(0))
        .containsExactly(Value.of(3), Value.of(1970), Value.of(3 * Dates.DAY), Value.of("Sunday"));
  }

  @Test
  void integersAreAsNarrowAsTheirBounds() {
    Batch results =
        evaluator(
                Expressions.arithmetic(ArithmeticOperator.MULTIPLY, NUMBER, literal(3)),
                Expressions.arithmetic(ArithmeticOperator.SUBTRACT, NUMBER, literal(1_000_000)),
                Expressions.arithmetic(ArithmeticOperator.MODULO, NUMBER, literal(7)))
            .evaluate(batch(integers(row -> 1_000_000 + row)));

    assertThat(IntStream.range(0, 3).mapToObj(index -> (IntegerVector) results.column(index)))
        .extracting(vector -> vector.width() + ": " + vector.min() + ".." + vector.max())
        .containsExactly("4: 3000000..3002997", "2: 0..999", "1: 0..6");
  }

  @Test
  void equalExpressionsShareOneResult() {
    Batch results =
        evaluator(call("abs", NUMBER), call("abs", NUMBER)).evaluate(batch(integers(row -> row)));
    assertThat(results.column(1)).isSameAs(results.column(0));
  }

  @Test
  void aRandomOperandIsDrawnOncePerRow() {
    Expression die =
        call(
            "floor", Expressions.arithmetic(ArithmeticOperator.MULTIPLY, call("rand"), literal(3)));
    Expression name =
        Expressions.caseOf(
            Expressions.cast(die, DataType.VARCHAR),
            Stream.of("0", "1", "2")
                .map(face -> new Expression.When(literal(face), literal(face)))
                .toList(),
            literal("missed"));
    Expression twoDraws = Expressions.compare(ComparisonOperator.EQUAL, call("rand"), call("rand"));

    Batch results = evaluator(name, twoDraws).evaluate(batch(integers(row -> row)));

    assertThat(values(results.column(0))).containsOnly(Value.of("0"), Value.of("1"), Value.of("2"));
    assertThat(values(results.column(1))).containsOnly(Value.of(false));
  }

  @Test
  void projectReadsOnlyTheRowsThatAreAskedFor() {
    List<Integer> rowsRead = new ArrayList<>();
    Vector numbers = integers(row -> row);
    Batch lazy =
        new Batch() {
          @Override
          public int rows() {
            return ROWS;
          }

          @Override
          public int columnCount() {
            return 1;
          }

          @Override
          public Vector column(int index) {
            rowsRead.add(ROWS);
            return numbers;
          }

          @Override
          public Vector column(int index, Selection selection, VectorBuffer into) {
            rowsRead.add(selection.count());
            return into.select(numbers, selection);
          }
        };
    Batch projected =
        new ProjectOperator(List.of(NUMBER, call("hex", NUMBER)), StatementTime.EPOCH, workspace)
            .open()
            .process(lazy)
            .output();
    long[] mask = new long[Bits.words(ROWS)];
    Bits.setRange(mask, 254, 256);
    Batch survivors = new SelectedBatch(workspace).select(projected, mask);

    assertThat(values(survivors.column(0))).containsExactly(Value.of(254), Value.of(255));
    assertThat(values(survivors.column(1))).containsExactly(Value.of("FE"), Value.of("FF"));
    assertThat(rowsRead).containsExactly(2, 2);
  }

  @Test
  void filterKeepsTheRowsThatAreTrue() {
    Expression condition =
        Expressions.not(
            Expressions.between(call("nullif", NUMBER, literal(1)), literal(3), literal(998)));
    Batch kept =
        new FilterOperator(condition, StatementTime.EPOCH, workspace)
            .open()
            .process(batch(integers(row -> row)))
            .output();
    assertThat(values(kept.column(0))).containsExactly(Value.of(0), Value.of(2), Value.of(999));
  }

  @Test
  void anAssignmentChecksValuesThatClaimTheColumnsType() {
    assertRefused(
        DataType.varchar(3),
        Value.of("four"),
        "Cannot store 'four' in column c of type VARCHAR(3): it is too long");
    assertRefused(
        DataType.VARCHAR,
        Value.of(new byte[] {'a', (byte) 0xC3}),
        "Cannot store x'61C3' in column c of type VARCHAR: it is not UTF-8");
    assertRefused(
        DataType.decimal(3, 1),
        Value.of(1000),
        "Cannot store 100.0 in column c of type DECIMAL(3,1): it is out of range");
    assertRefused(DataType.INT, Value.NULL, "Cannot store NULL in column c, which is NOT NULL");
  }

  @Test
  void conditionsOnTruncatedTimesBecomeRanges() {
    Expression february =
        Expressions.compare(
            ComparisonOperator.EQUAL,
            call("date_trunc", literal("month"), TIME),
            literal("2032-02-01"));
    Expression neverEqual =
        Expressions.compare(
            ComparisonOperator.EQUAL,
            call("date_trunc", literal("month"), TIME),
            literal("2032-02-02"));
    Expression fromYear =
        Expressions.compare(ComparisonOperator.GREATER, call("year", TIME), literal(2031));

    assertThat(domainOf(february))
        .isEqualTo(Domain.of(new Range(time("2032-02-01"), true, time("2032-03-01"), false)));
    assertThat(domainOf(neverEqual)).isEqualTo(Domain.NONE);
    assertThat(domainOf(fromYear)).isEqualTo(Domain.of(Range.above(time("2032-01-01"), true)));
  }

  @Test
  void summerTimeIsNotTakenForMonotonic() {
    Expression local = Expressions.cast(new Column(0, DataType.TIMESTAMPTZ), DataType.DATETIME);
    Expression late =
        Expressions.compare(
            ComparisonOperator.GREATER,
            local,
            new Expression.Literal(time("2031-10-26 02:30"), DataType.DATETIME));

    assertThat(ColumnDomain.of(late, StatementTime.now(ZoneId.of("Europe/Berlin")))).isEmpty();
    assertThat(
            ColumnDomain.of(late, StatementTime.now(ZoneOffset.ofHours(2))).orElseThrow().domain())
        .isEqualTo(Domain.of(Range.above(time("2031-10-26 00:30"), false)));
  }

  private static Domain domainOf(Expression condition) {
    Expression folded = new ConstantFolder(StatementTime.EPOCH).fold(condition);
    return ColumnDomain.of(folded, StatementTime.EPOCH).orElseThrow().domain();
  }

  private static Value time(String text) {
    return ValueText.parse(text, DataType.DATETIME);
  }

  private void assertRefused(DataType type, Value value, String message) {
    Evaluator evaluator =
        evaluator(Expressions.assign(new Column(0, type), new Field("c", type, false)));
    Batch batch = batch(VectorBuilder.of(type.physical(), List.of(value, value), workspace));
    assertThatThrownBy(() -> evaluator.evaluate(batch).column(0)).hasMessage(message);
  }

  private Evaluator evaluator(Expression... expressions) {
    return new Evaluator(List.of(expressions), StatementTime.EPOCH, workspace);
  }

  private static Batch batch(Vector column) {
    return Batch.of(column.length(), List.of(column));
  }

  private IntegerVector integers(IntToLongFunction value) {
    List<Value> values = IntStream.range(0, ROWS).mapToLong(value).mapToObj(Value::of).toList();
    return (IntegerVector) VectorBuilder.of(PhysicalType.INTEGER, values, workspace);
  }

  private DictionaryVector coded(List<String> entries, IntToLongFunction code) {
    FlatVector strings =
        VectorBuilder.of(PhysicalType.BYTES, entries.stream().map(Value::of).toList(), workspace);
    return new DictionaryVector(new Dictionary(strings, false), integers(code));
  }

  private static List<Value> values(Vector vector) {
    return IntStream.range(0, vector.length()).mapToObj(vector::get).toList();
  }
}
