package dev.sheaf.external.value;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.primitives.Ints;
import dev.sheaf.exec.text.ValueParser;
import dev.sheaf.exec.type.DataType;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;

/// The general parser is the oracle.
class PlainValuesTest {
  private final ValueParser parser = new ValueParser(ZoneOffset.UTC);

  @Test
  void whatItReadsIsWhatTheGeneralParserReads() {
    SplittableRandom random = new SplittableRandom(1);
    int[] read = new int[3];
    for (int round = 0; round < 200_000; round++) {
      int scale = random.nextInt(6);
      String time =
          LocalDateTime.ofEpochSecond(
                  random.nextLong(-60_000_000_000L, 250_000_000_000L),
                  1000 * random.nextInt(1_000_000),
                  ZoneOffset.UTC)
              .toString();
      int kind = round % 3;
      String text =
          kind == 0
              ? BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(6))
                  .toPlainString()
              : time.substring(0, kind == 1 ? 10 : Math.min(time.length(), random.nextInt(19, 27)));
      byte[] bytes = ("12" + text + "3456789.12").getBytes(StandardCharsets.UTF_8);
      if (random.nextBoolean()) {
        bytes[2 + random.nextInt(text.length())] =
            (byte) (random.nextBoolean() ? random.nextInt(256) : random.nextInt('-', ';'));
      }
      long value =
          switch (kind) {
            case 0 ->
                scale == 0
                    ? PlainValues.integer(bytes, 2, text.length())
                    : PlainValues.number(bytes, 2, text.length(), 18 - scale, scale);
            case 1 -> PlainValues.date(bytes, 2, text.length());
            default -> PlainValues.dateTime(bytes, 2, text.length());
          };
      if (value != PlainValues.OTHER) {
        read[kind]++;
        DataType type =
            kind == 0 ? DataType.decimal(18, scale) : kind == 1 ? DataType.DATE : DataType.DATETIME;
        assertThat(
                parser.parse(bytes, 2, 2 + text.length(), type)
                    ? parser.integer().low()
                    : PlainValues.OTHER)
            .isEqualTo(value);
      }
    }
    assertThat(Ints.min(read)).isGreaterThan(10_000);
  }
}
