package dev.sheaf.server.demo;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.math.LongMath;
import dev.sheaf.exec.arrow.ArrowTypes;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.value.Dates;
import dev.sheaf.exec.vector.Hashes;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VarCharVector;
import org.apache.arrow.vector.VectorSchemaRoot;
import org.apache.arrow.vector.types.pojo.Schema;

/// A web shop's events. Each row is a function of the seed, the row count and its own number, so
/// any slice can be made on its own, on any thread.
public final class EventGenerator {
  public static final LocalDate FIRST_DAY = LocalDate.of(2026, 9, 1);
  public static final int DAYS = 26;
  public static final int PRODUCTS = 50_000;
  public static final int EVENTS_PER_USER = 50;

  private static final Choice TYPES =
      new Choice(
          List.of("view", "click", "search", "purchase", "add_to_cart", "share"),
          List.of(45, 22, 13, 10, 8, 2));
  private static final Choice REGIONS =
      new Choice(
          List.of(
              "us-east",
              "eu-west",
              "us-west",
              "ap-south",
              "eu-north",
              "ap-east",
              "sa-east",
              "af-south"),
          List.of(28, 21, 16, 12, 9, 7, 5, 2));

  public static final List<String> EVENT_TYPES = TYPES.names;
  public static final List<String> REGION_NAMES = REGIONS.names;
  public static final List<Field> FIELDS =
      List.of(
          new Field("event_time", DataType.DATETIME, false),
          new Field("event_id", DataType.BIGINT, false),
          new Field("user_id", DataType.BIGINT, false),
          new Field("event_type", DataType.VARCHAR, false),
          new Field("region", DataType.VARCHAR, false),
          new Field("product_id", DataType.INT, false),
          new Field("revenue", DataType.decimal(10, 2), false));
  public static final Schema SCHEMA = ArrowTypes.toArrow(FIELDS);

  private static final long START = FIRST_DAY.toEpochDay() * Dates.DAY;
  private static final long SPAN = DAYS * Dates.DAY;
  private static final int PURCHASE = EVENT_TYPES.indexOf("purchase");

  /// A row's independent random numbers.
  private enum Draw {
    TIME,
    USER,
    TYPE,
    REGION,
    PRODUCT,
    REVENUE
  }

  private final long rows;
  private final long seed;
  private final Popularity users;
  private final Popularity products = new Popularity(PRODUCTS);

  public EventGenerator(long rows, long seed) {
    checkArgument(rows > 0, "There must be at least one event");
    this.rows = rows;
    this.seed = Hashes.ofLong(seed);
    this.users = new Popularity(Math.max(1, rows / EVENTS_PER_USER));
  }

  /// The statement that creates the events' table, under a name that is already SQL.
  public static String createTable(String name) {
    return """
        CREATE TABLE %s (
          event_time DATETIME NOT NULL,
          event_id BIGINT NOT NULL,
          user_id BIGINT NOT NULL,
          event_type VARCHAR NOT NULL,
          region VARCHAR NOT NULL,
          product_id INT NOT NULL,
          revenue DECIMAL(10,2) NOT NULL
        )
        DUPLICATE KEY(event_time, event_id)
        PARTITION BY date_trunc('day', event_time)
        DISTRIBUTED BY HASH(user_id) BUCKETS 10\
        """
        .formatted(name);
  }

  public long rows() {
    return rows;
  }

  /// User ids run from 1 to this. Event ids run from 1 to [#rows].
  public long users() {
    return users.size;
  }

  /// The id of the user who is `rank`th most active, from 0.
  public long userId(long rank) {
    return users.id(rank);
  }

  /// The id of the product that is `rank`th most popular, from 0.
  public int productId(int rank) {
    return (int) products.id(rank);
  }

  /// Replaces the contents of `root`, which has the [#SCHEMA], with `count` rows from row `first`.
  public void fill(VectorSchemaRoot root, long first, int count) {
    Objects.checkFromIndexSize(first, count, rows);
    for (FieldVector vector : root.getFieldVectors()) {
      if (vector instanceof VarCharVector strings) {
        strings.allocateNew((long) Choice.SLOT_BYTES * count, count);
      } else {
        vector.setInitialCapacity(count);
        vector.allocateNew();
      }
      vector.getValidityBuffer().setOne(0, (count + 7L) / 8);
    }
    long times = root.getVector(0).getDataBufferAddress();
    long ids = root.getVector(1).getDataBufferAddress();
    long userIds = root.getVector(2).getDataBufferAddress();
    long productIds = root.getVector(5).getDataBufferAddress();
    long revenues = root.getVector(6).getDataBufferAddress();
    double meanGap = (double) SPAN / (double) rows;
    for (int i = 0; i < count; i++) {
      long row = first + i;
      long elapsed = (long) (((double) row + uniform(row, Draw.TIME)) * meanGap);
      Memory.putLong(times + 8L * i, START + Math.min(elapsed, SPAN - 1));
      Memory.putLong(ids + 8L * i, row + 1);
      Memory.putLong(userIds + 8L * i, users.pick(uniform(row, Draw.USER)));
      Memory.putInt(productIds + 4L * i, (int) products.pick(uniform(row, Draw.PRODUCT)));
      Memory.putLong(revenues + 16L * i, cents(row));
      Memory.putLong(revenues + 16L * i + 8, 0);
    }
    fillNames((VarCharVector) root.getVector(3), TYPES, Draw.TYPE, first, count);
    fillNames((VarCharVector) root.getVector(4), REGIONS, Draw.REGION, first, count);
    root.setRowCount(count);
  }

  /// Most purchases are of a few dollars, and a few are of nearly a thousand.
  private long cents(long row) {
    if (TYPES.pick(uniform(row, Draw.TYPE)) != PURCHASE) {
      return 0;
    }
    double uniform = uniform(row, Draw.REVENUE);
    return 99 + (long) (2_000 * uniform / (1.02 - uniform));
  }

  private void fillNames(VarCharVector vector, Choice choice, Draw draw, long first, int count) {
    long offsets = vector.getOffsetBufferAddress();
    long data = vector.getDataBufferAddress();
    int end = 0;
    for (int i = 0; i < count; i++) {
      end += choice.write(choice.pick(uniform(first + i, draw)), data + end);
      Memory.putInt(offsets + 4L * i + 4, end);
    }
    vector.setLastSet(count - 1);
  }

  /// From 0 to just below 1.
  private double uniform(long row, Draw draw) {
    return (double) (Hashes.ofLong(seed + (8 * row + draw.ordinal()) * 0x9e3779b97f4a7c15L) >>> 11)
        * 0x1p-53;
  }

  /// Ids from 1 whose frequencies follow a power law, with the popular ones far apart.
  private static final class Popularity {
    private final long size;
    private final long stride;

    Popularity(long size) {
      // A stride that shares no factor with the size visits every id once.
      long stride = (long) ((double) size * 0.618);
      while (LongMath.gcd(stride, size) != 1) {
        stride++;
      }
      this.size = size;
      this.stride = stride;
    }

    long pick(double uniform) {
      return id((long) ((double) size * uniform * uniform * uniform));
    }

    long id(long rank) {
      return (rank + 1) * stride % size + 1;
    }
  }

  /// Short names, each with a share in percent.
  private static final class Choice {
    static final int SLOT_BYTES = 16;

    private final List<String> names;
    private final byte[] byPercentile = new byte[100];
    private final ByteBuffer slots;

    Choice(List<String> names, List<Integer> percents) {
      this.names = names;
      this.slots = ByteBuffer.allocate(SLOT_BYTES * names.size()).order(ByteOrder.LITTLE_ENDIAN);
      int percentile = 0;
      for (int i = 0; i < names.size(); i++) {
        slots.put(SLOT_BYTES * i, names.get(i).getBytes(StandardCharsets.US_ASCII));
        Arrays.fill(byPercentile, percentile, percentile + percents.get(i), (byte) i);
        percentile += percents.get(i);
      }
    }

    int pick(double uniform) {
      return byPercentile[(int) (uniform * 100)];
    }

    /// Writes a whole slot, and returns how much of it is the name.
    int write(int index, long address) {
      Memory.putLong(address, slots.getLong(SLOT_BYTES * index));
      Memory.putLong(address + 8, slots.getLong(SLOT_BYTES * index + 8));
      return names.get(index).length();
    }
  }
}
