package dev.sheaf.exec.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.value.TypeRange;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class ValueTextTest {
  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void everyTypeReadsBackWhatItWrote() {
    ZoneId zone = ZoneId.of("America/St_Johns");
    for (int i = 0; i < 5000; i++) {
      for (DataType type :
          List.of(
              DataType.BOOLEAN,
              DataType.TINYINT,
              DataType.BIGINT,
              DataType.decimal(18, 18),
              DataType.DATE,
              DataType.DATETIME,
              DataType.TIMESTAMPTZ,
              DataType.TIME)) {
        TypeRange range = TypeRange.of(type);
        long value =
            i == 0 ? range.min() : i == 1 ? range.max() : random.nextLong(range.min(), range.max());
        assertRoundTrip(Value.of(value), type, zone);
      }
      assertRoundTrip(
          Value.ofHalves(random.nextLong() >> random.nextInt(2, 64), random.nextLong()),
          DataType.decimal(38, i % 39),
          zone);
      assertRoundTrip(Value.of(Double.longBitsToDouble(random.nextLong())), DataType.DOUBLE, zone);
      assertRoundTrip(
          Value.of((double) Float.intBitsToFloat(random.nextInt())), DataType.FLOAT, zone);
    }
  }

  @Test
  void numbersAreReadAsTheJdkReadsThem() {
    for (int i = 0; i < 20_000; i++) {
      String text =
          (random.nextBoolean() ? "-" : "")
              + digits()
              + "."
              + digits()
              + (i % 3 == 0 ? "e" + random.nextInt(-45, 20) : "");
      int scale = random.nextInt(39);
      BigDecimal rounded = new BigDecimal(text).setScale(scale, RoundingMode.HALF_UP);
      assertThat(ValueText.tryParse(text, DataType.decimal(38, scale), ZoneOffset.UTC))
          .as("%s at scale %d", text, scale)
          .isEqualTo(
              Optional.of(rounded.unscaledValue())
                  .filter(_ -> rounded.precision() <= 38)
                  .map(Value::of));
      assertThat(ValueText.parse(text, DataType.DOUBLE))
          .isEqualTo(Value.of(Double.parseDouble(text)));
      assertThat(ValueText.tryParse(text, DataType.FLOAT, ZoneOffset.UTC))
          .isEqualTo(
              Optional.of((double) Float.parseFloat(text)).filter(Double::isFinite).map(Value::of));
    }
  }

  @Test
  void malformedValuesAreRefused() {
    assertRefused(
        DataType.INT,
        "",
        " ",
        "-",
        "+-1",
        "1.5",
        "1e-1",
        "1e",
        "1 2",
        "0x10",
        "2147483648",
        "1e999999999999",
        "1e-50");
    assertRefused(DataType.DOUBLE, ".", "1d", "0x1p3", "1e999", "infinit", "nan1");
    assertRefused(DataType.BOOLEAN, "2", "10", "yes", "truer");
    assertRefused(
        DataType.DATE,
        "2031-02-29",
        "2031-13-01",
        "2031-00-10",
        "31-01-01",
        "2031-01/01",
        "2031-01",
        "0000-00-00");
    assertRefused(
        DataType.DATETIME,
        "2031-01-01 24:00:00",
        "2031-01-01 10",
        "2031-01-01 10:00:60",
        "2031-01-01 10:00:00.",
        "2031-01-01 10:00:00.0000001",
        "2031-01-01 10:00+19",
        "9999-12-31 23:00-02");
  }

  private static void assertRefused(DataType type, String... texts) {
    assertThat(texts)
        .allSatisfy(
            text -> assertThat(ValueText.tryParse(text, type, ZoneOffset.UTC)).as(text).isEmpty());
  }

  private static void assertRoundTrip(Value value, DataType type, ZoneId zone) {
    String text = ValueText.format(value, type, zone);
    assertThat(ValueText.parse(text, type, zone)).as(text).isEqualTo(value);
  }

  private String digits() {
    return random
        .ints(1 + random.nextInt(random.nextBoolean() ? 4 : 45), -3, 13)
        .mapToObj(digit -> Integer.toString(Math.clamp(digit, 0, 9)))
        .collect(Collectors.joining());
  }
}
