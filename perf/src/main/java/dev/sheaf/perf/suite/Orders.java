package dev.sheaf.perf.suite;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Hashes;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.apache.arrow.vector.BigIntVector;
import org.apache.arrow.vector.DateDayVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.IntVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/// A shop's orders, numbered from 0 in the order of their days, and later versions of them.
public record Orders(long count) {
  public static final String KEY = "order_id";

  private static final int DAYS = 365;
  private static final LocalDate FIRST_DAY = LocalDate.of(2026, 1, 1);
  private static final List<String> STATUSES =
      List.of("placed", "paid", "packed", "shipped", "delivered", "returned");
  private static final List<byte[]> STATUS_BYTES =
      STATUSES.stream().map(each -> each.getBytes(StandardCharsets.UTF_8)).toList();
  private static final List<Field> FIELDS =
      List.of(
          new Field(KEY, DataType.BIGINT, false),
          new Field("user_id", DataType.BIGINT, true),
          new Field("status", DataType.VARCHAR, true),
          new Field("items", DataType.INT, true),
          new Field("amount", DataType.decimal(10, 2), true),
          new Field("placed_on", DataType.DATE, true));

  /// The first version of every order.
  ///
  /// @param clauses what follows the columns in Sheaf's CREATE TABLE
  public Table table(String name, String clauses) {
    return rows(name, clauses, count, row -> row, 0);
  }

  /// New versions of a tenth of the orders: one of each ten, and in no order.
  public Table updates(String name, int version) {
    long tenth = count / 10;
    // A prime above any count, so that its multiples reach every ten once.
    long stride = 2_654_435_761L;
    return rows(
        name,
        "",
        tenth,
        row -> {
          long ten = row * stride % tenth;
          return 10 * ten + Math.floorMod(Hashes.combine(version, Hashes.ofLong(ten)), 10);
        },
        version);
  }

  /// An order as a row of VALUES.
  public String literal(long id, int version) {
    long bits = bitsOf(id, version);
    return "("
        + id
        + ", "
        + user(id)
        + ", '"
        + STATUSES.get(status(bits))
        + "', "
        + items(bits)
        + ", "
        + BigDecimal.valueOf(cents(bits), 2)
        + ", '"
        + FIRST_DAY.plusDays(day(id))
        + "')";
  }

  private Table rows(String name, String clauses, long rows, LongUnaryOperator ids, int version) {
    return new Table(
        name,
        FIELDS,
        Table.define(name, FIELDS, clauses),
        Table.numbered(
            rows,
            (root, first, length) -> {
              // An engine may still be reading the last batch's buffers.
              root.allocateNew();
              for (int row = 0; row < length; row++) {
                fill(root, row, ids.applyAsLong(first + row), version);
              }
              root.setRowCount(length);
            }));
  }

  private void fill(VectorSchemaRoot root, int row, long id, int version) {
    long bits = bitsOf(id, version);
    ((BigIntVector) root.getVector(0)).setSafe(row, id);
    ((BigIntVector) root.getVector(1)).setSafe(row, user(id));
    ((VarCharVector) root.getVector(2)).setSafe(row, STATUS_BYTES.get(status(bits)));
    ((IntVector) root.getVector(3)).setSafe(row, items(bits));
    ((DecimalVector) root.getVector(4)).setSafe(row, cents(bits));
    ((DateDayVector) root.getVector(5)).setSafe(row, (int) (FIRST_DAY.toEpochDay() + day(id)));
  }

  private static long bitsOf(long id, int version) {
    return Hashes.ofLong(Hashes.combine(version + 1L, id)) >>> 1;
  }

  private long user(long id) {
    return Math.floorMod(Hashes.ofLong(id), count / 20 + 1);
  }

  private long day(long id) {
    return id * DAYS / count;
  }

  private static int status(long bits) {
    return (int) (bits % STATUSES.size());
  }

  private static int items(long bits) {
    return (int) ((bits >> 16) % 9) + 1;
  }

  private static long cents(long bits) {
    return (bits >> 32) % 50_000 + 100;
  }
}
