package dev.sheaf.exec.value;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class Int128Test {
  private static final BigInteger LIMIT = BigInteger.TEN.pow(38);
  private static final List<RoundingMode> MODES =
      List.of(RoundingMode.DOWN, RoundingMode.HALF_UP, RoundingMode.FLOOR, RoundingMode.CEILING);

  private final SplittableRandom random = new SplittableRandom(1);

  @Test
  void agreesWithBigInteger() {
    for (int i = 0; i < 30_000; i++) {
      BigInteger x = next();
      BigInteger y = next();
      int digits = random.nextInt(39);
      RoundingMode mode = MODES.get(i % MODES.size());

      assertThat(of(x).compare(of(y))).isEqualTo(x.compareTo(y));
      assertThat(of(x).signum()).isEqualTo(x.signum());
      assertThat(of(x).fitsDigits(digits))
          .isEqualTo(x.abs().compareTo(BigInteger.TEN.pow(digits)) < 0);
      check(() -> of(x).negate(), x.negate());
      check(() -> of(x).add(of(y)), x.add(y));
      check(() -> of(x).multiply(of(y)), x.multiply(y));
      check(
          () -> of(x).shift(-digits, mode),
          new BigDecimal(x, digits).setScale(0, mode).toBigInteger());
      if (y.signum() != 0) {
        check(
            () -> of(x).divide(digits, of(y), mode),
            new BigDecimal(x, -digits).divide(new BigDecimal(y), 0, mode).toBigInteger());
      }
      assertThat(Decimals.toDouble(of(x), digits))
          .isEqualTo(new BigDecimal(x, digits).doubleValue());
    }
  }

  @Test
  void doublesRoundAsTheyAreWritten() {
    for (int i = 0; i < 30_000; i++) {
      double value =
          BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(6))
              .doubleValue();
      int scale = random.nextInt(6);
      assertThat(Decimals.fromDouble(value, scale, new Int128()).toBigInteger())
          .isEqualTo(
              BigDecimal.valueOf(value).setScale(scale, RoundingMode.HALF_UP).unscaledValue());
    }
  }

  private static void check(Supplier<Int128> operation, BigInteger expected) {
    if (expected.abs().compareTo(LIMIT) < 0) {
      assertThat(operation.get().toBigInteger()).isEqualTo(expected);
    } else {
      assertThatThrownBy(() -> operation.get().requireDigits(38))
          .isInstanceOf(ArithmeticException.class);
    }
  }

  /// Any size, and often next to a power of two or ten.
  private BigInteger next() {
    byte[] bytes = new byte[16];
    random.nextBytes(bytes);
    BigInteger near = BigInteger.valueOf(random.nextInt(-1, 2));
    BigInteger size =
        switch (random.nextInt(4)) {
          case 0 -> BigInteger.TEN.pow(random.nextInt(38)).add(near);
          case 1 -> BigInteger.TWO.pow(random.nextInt(126)).add(near);
          default -> new BigInteger(1, bytes).shiftRight(random.nextInt(128)).mod(LIMIT);
        };
    return random.nextBoolean() ? size : size.negate();
  }

  private static Int128 of(BigInteger value) {
    return new Int128().set(value);
  }
}
