package dev.sheaf.exec.function;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.nested.NestedBuilder;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.text.ValueFormatter;
import dev.sheaf.exec.text.ValueParser;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.value.Int128;
import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.exec.value.ZoneTable;
import dev.sheaf.exec.vector.VectorBuffer;
import dev.sheaf.exec.vector.Views;
import dev.sheaf.exec.vector.Workspace;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// One thread's use of a [RowFunction] at one place in an expression: what its loop writes, and
/// what the function may ask for besides its [Arguments].
public final class Invocation extends Arguments {
  /// Decides what becomes of a row that a function cannot compute.
  public interface Failures {
    /// Throws, or returns to make the row NULL.
    void onFailure(int row);
  }

  private final RowFunction function;
  private final DataType resultType;
  private final StatementTime time;
  private final Failures failures;
  private final List<Object> states = new ArrayList<>();
  private final TextBuilder builder = new TextBuilder();
  private final TextBuilder sought = new TextBuilder();
  private final Int128 spareNumber = new Int128();
  private final VectorBuffer out;
  private final VectorBuffer scratch;
  private final ZoneTable clock;
  private @Nullable NestedBuilder nested;
  private @Nullable ValueParser parser;
  private @Nullable ValueFormatter formatter;
  private long @Nullable [] wanted;
  private long @Nullable [] validity;
  private long results;
  private int rows;

  public Invocation(
      RowFunction function,
      List<DataType> types,
      DataType resultType,
      StatementTime time,
      Workspace workspace,
      Failures failures) {
    super(types, workspace);
    this.function = function;
    this.resultType = resultType;
    this.time = time;
    this.failures = failures;
    this.out = workspace.newVectorBuffer();
    this.scratch = workspace.newVectorBuffer();
    this.clock = ZoneTable.of(time.zone());
  }

  /// Computes the rows whose bit in `wanted` is set, or all if it is null, and returns the address
  /// of the results. The other rows, and those that came out NULL, hold undefined bytes.
  public long run(int rows, long @Nullable [] wanted) {
    this.rows = rows;
    this.wanted = wanted;
    validity = null;
    results = out.reserve(rows, function.result().width());
    forgetConstants();
    for (int from = 0; from < rows; from = row + 1) {
      try {
        function.loop().run(this, from, rows);
        break;
      } catch (ArithmeticException _) {
        fail();
      }
    }
    return results;
  }

  /// The rows of the last run that are not NULL.
  public long @Nullable [] validity() {
    return validity != null ? validity : wanted;
  }

  // What functions may ask for.

  DataType resultType() {
    return resultType;
  }

  /// The one object of this class that the function keeps from row to row.
  <T> T state(Class<T> type, Supplier<T> maker) {
    for (int i = 0; i < states.size(); i++) {
      if (type.isInstance(states.get(i))) {
        return type.cast(states.get(i));
      }
    }
    T state = maker.get();
    states.add(state);
    return state;
  }

  /// The first offset of `part` in `text` that is no less than `from`, or -1.
  int indexOf(Text text, Text part, int from) {
    return text.indexOf(sought.clear().append(part).bytes(), part.length(), from, kernels());
  }

  /// Points `window` at a copy of what was built, which is valid for this row only.
  Text asText(TextBuilder built, Text window) {
    long view = scratch.reserve(1, Views.BYTES);
    Views.write(view, built.bytes(), 0, built.length(), scratch.strings());
    return window.at(view);
  }

  /// Points `window` at a copy of what was built, for a method that returns a window.
  @Nullable Text asResult(@Nullable TextBuilder built, Text window) {
    if (built == null) {
      return null;
    }
    long copy = out.strings().allocate(built.length());
    Memory.copy(built.bytes(), 0, copy, built.length());
    return window.at(copy, built.length());
  }

  /// A number that is no argument, to return a result in.
  Int128 spareNumber() {
    return spareNumber;
  }

  /// The one builder, emptied.
  TextBuilder builder() {
    return builder.clear();
  }

  /// The one builder of a nested result, emptied.
  NestedBuilder nestedBuilder() {
    if (nested == null) {
      nested = new NestedBuilder(resultType, workspace());
    }
    return nested.clear();
  }

  /// A nested result whose elements are the arguments.
  NestedBuilder nestedArguments() {
    return addAllTo(nestedBuilder());
  }

  Kernels kernels() {
    return workspace().kernels();
  }

  long statementStart() {
    return time.startMicros();
  }

  ZoneId zone() {
    return time.zone();
  }

  ZoneTable clock() {
    return clock;
  }

  ValueParser parser() {
    if (parser == null) {
      parser = new ValueParser(time.zone());
    }
    return parser;
  }

  ValueFormatter formatter() {
    if (formatter == null) {
      formatter = new ValueFormatter(time.zone());
    }
    return formatter;
  }

  /// Makes the row NULL. The method returns what this does, which is ignored.
  int nullResult() {
    if (validity == null) {
      validity = out.validity(rows);
      Bits.fill(validity, rows, true);
      if (wanted != null) {
        Bits.and(validity, wanted, rows);
      }
    }
    Bits.clear(validity, row);
    return 0;
  }

  /// Gives up on the row: an error that names its values or, in a TRY_CAST, NULL.
  int fail() {
    failures.onFailure(row);
    return nullResult();
  }

  /// [#fail], for a method that builds text.
  @Nullable TextBuilder failText() {
    fail();
    return null;
  }

  // What the generated loops call.

  long @Nullable [] wanted() {
    return wanted;
  }

  long results() {
    return results;
  }

  boolean enter(long @Nullable [] wanted, int row) {
    this.row = row;
    return wanted == null || Bits.get(wanted, row);
  }

  void put(long results, int row, long value) {
    Memory.putLong(results + 8L * row, value);
  }

  void put(long results, int row, double value) {
    Memory.putDouble(results + 8L * row, value);
  }

  void put(long results, int row, @Nullable Int128 value) {
    if (value == null) {
      nullResult();
    } else {
      Memory.putLong(results + 16L * row, value.low());
      Memory.putLong(results + 16L * row + 8, value.high());
    }
  }

  void put(long results, int row, @Nullable Text value) {
    if (value == null) {
      nullResult();
    } else {
      Views.write(results + 16L * row, value.address(), value.length());
    }
  }

  void put(long results, int row, @Nullable TextBuilder value) {
    if (value == null) {
      nullResult();
    } else {
      Views.write(results + 16L * row, value.bytes(), 0, value.length(), out.strings());
    }
  }

  void put(long results, int row, @Nullable NestedBuilder value) {
    if (value == null) {
      nullResult();
    } else {
      value.writeTo(results + 16L * row, out.strings());
    }
  }
}
