package dev.sheaf.store.encoding;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.IntegerVector;
import dev.sheaf.exec.vector.RealVector;
import dev.sheaf.exec.vector.VectorBuffer;

/// Doubles, stored as integers.
sealed interface RealValues extends PageValues {
  /// Each double's 64 bits.
  record Raw(IntegerStream bits) implements RealValues {
    @Override
    public FlatVector read(int from, int count, VectorBuffer into, Scratch scratch) {
      if (bits instanceof BytePackedStream plain && plain.width() == Double.BYTES) {
        return new RealVector(plain.data() + 8L * from, count, null);
      }
      long address = into.reserve(count, Double.BYTES);
      bits.readTo(from, count, address, Long.BYTES, scratch);
      return new RealVector(address, count, null);
    }
  }

  /// Most doubles began as decimals, and dividing an integer by a power of ten gives them back.
  /// `corrections` holds the bits in which a quotient differs from its value, so nothing is lost,
  /// and it is mostly zeros.
  record Decimal(int places, IntegerStream digits, IntegerStream corrections)
      implements RealValues {
    private static final int MAX_PLACES = 15;
    private static final int SAMPLES = 64;

    /// The fewest places that give back nearly all of a sample, or -1.
    static int placesFor(long[] bits, int count) {
      int stride = (count / SAMPLES) | 1;
      int best = -1;
      int fewestMisses = Math.ceilDiv(count, stride) / 4 + 1;
      for (int places = 0; places <= MAX_PLACES && fewestMisses > 0; places++) {
        double power = powerOfTen(places);
        int misses = 0;
        for (int i = 0; i < count; i += stride) {
          misses += correction(bits[i], digitsOf(bits[i], power), power) == 0 ? 0 : 1;
        }
        if (misses < fewestMisses) {
          best = places;
          fewestMisses = misses;
        }
      }
      return best;
    }

    /// A value that has no such digits repeats the last ones, so that it does not widen them.
    static void split(long[] bits, int count, int places, long[] digits, long[] corrections) {
      double power = powerOfTen(places);
      long last = 0;
      for (int i = 0; i < count; i++) {
        long own = digitsOf(bits[i], power);
        last = correction(bits[i], own, power) == 0 ? own : last;
        digits[i] = last;
        corrections[i] = correction(bits[i], last, power);
      }
    }

    @Override
    public FlatVector read(int from, int count, VectorBuffer into, Scratch scratch) {
      long address = into.reserve(count, Double.BYTES);
      digits.readTo(from, count, address, Long.BYTES, scratch);
      scratch.kernels.arithmetic().toReals(address, count, powerOfTen(places), address);
      if (corrections.extent().min() != 0 || corrections.extent().max() != 0) {
        IntegerVector fixes = corrections.read(from, count, scratch.buffer, scratch.deeper());
        for (int row = 0; row < count; row++) {
          long at = address + 8L * row;
          Memory.putLong(at, Memory.getLong(at) ^ fixes.getLong(row));
        }
      }
      return new RealVector(address, count, null);
    }

    /// Exact on every platform, since the result is an integer that a double can hold.
    private static double powerOfTen(int places) {
      return Math.pow(10, places);
    }

    private static long digitsOf(long bits, double power) {
      return (long) Math.rint(Double.longBitsToDouble(bits) * power);
    }

    private static long correction(long bits, long digits, double power) {
      return bits ^ Double.doubleToRawLongBits((double) digits / power);
    }
  }
}
