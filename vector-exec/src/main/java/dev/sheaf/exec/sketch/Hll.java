package dev.sheaf.exec.sketch;

import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Hashes;

/// The bytes of an HLL value, which are stored and so never change within a version.
///
///     0  u8  version, 1
///     1  u8  0: up to 256 hashes follow, as ascending little-endian i64s, none of them zero
///            1: 16,384 registers of a HyperLogLog follow, a byte each
///
/// A hash's top 14 bits choose its register, which holds the most leading zeros that the other bits
/// have had, plus one.
public final class Hll {
  public static final int HEADER_BYTES = 2;
  public static final int MAX_HASHES = 256;
  public static final int REGISTERS = 1 << 14;

  private static final int INDEX_BITS = Integer.numberOfTrailingZeros(REGISTERS);
  private static final int LARGEST_REGISTER = Long.SIZE - INDEX_BITS + 1;
  private static final long ONE = 1L << (Long.SIZE - 2 - INDEX_BITS);
  private static final byte VERSION = 1;
  private static final byte HASHES = 0;
  private static final byte DENSE = 1;

  private Hll() {}

  public static Value empty() {
    return Value.of(new byte[] {VERSION, HASHES});
  }

  /// What a sketch keeps of a value, from the value's hash in `Hashes`.
  public static long hash(long valueHash) {
    long hash = Hashes.ofLong(valueHash + 0x9E3779B97F4A7C15L);
    // Zero becomes one, without a branch, so that a loop of these is vectorized.
    return hash | ((hash - 1) & ~hash) >>> 63;
  }

  /// Starts a sketch. Its hashes or registers are to follow.
  public static TextBuilder start(TextBuilder out, boolean dense) {
    return out.append(VERSION).append(dense ? DENSE : HASHES);
  }

  public static TextBuilder appendHash(TextBuilder out, long hash) {
    return LittleEndian.append(out, hash, Long.BYTES);
  }

  public static boolean isDense(long sketch) {
    return Memory.getByte(sketch + 1) == DENSE;
  }

  public static void addToRegisters(long registers, long hash) {
    long register = registers + (hash >>> (Long.SIZE - INDEX_BITS));
    int zeros = Long.numberOfLeadingZeros(hash << INDEX_BITS | 1L << (INDEX_BITS - 1));
    // The greater of the two, without a branch that would wait for the register.
    int excess = Memory.getByte(register) - (zeros + 1);
    Memory.putByte(register, (byte) (zeros + 1 + (excess & ~(excess >> 31))));
  }

  /// Takes the greater of each pair, eight at a time. No register has its top bit set.
  public static void mergeRegisters(long into, long from) {
    for (int at = 0; at < REGISTERS; at += Long.BYTES) {
      long left = Memory.getLong(into + at);
      long right = Memory.getLong(from + at);
      long leftWins = ((((left | 0x8080808080808080L) - right) >>> 7) & 0x0101010101010101L) * 0xFF;
      Memory.putLong(into + at, (left & leftWins) | (right & ~leftWins));
    }
  }

  public static long cardinality(long sketch, int length) {
    return isDense(sketch) ? estimate(sketch + HEADER_BYTES) : (length - HEADER_BYTES) / Long.BYTES;
  }

  /// Ertl's improved raw estimate (arXiv:1702.01284). A library would have the registers repacked
  /// and copied to the heap, which for many groups takes longer than filling them.
  public static long estimate(long registers) {
    long zeros = 0;
    long scaledSum = 0;
    for (int i = 0; i < REGISTERS; i++) {
      int register = Memory.getByte(registers + i);
      zeros += (register - 1) >>> 31;
      scaledSum += ONE >>> register;
    }
    double sum =
        (double) (scaledSum - zeros * ONE) / ONE + REGISTERS * sigma((double) zeros / REGISTERS);
    return Math.round(REGISTERS / (2 * Math.log(2)) * REGISTERS / sum);
  }

  /// What the registers that are still zero would add if they could go lower.
  private static double sigma(double share) {
    double sum = share;
    double power = share;
    for (double weight = 1; power > 0 && sum < Double.POSITIVE_INFINITY; weight *= 2) {
      power *= power;
      sum += power * weight;
    }
    return sum;
  }

  /// Whether bytes from outside are a sketch. Nothing else here checks.
  public static boolean isValid(long sketch, int length) {
    if (length < HEADER_BYTES || Memory.getByte(sketch) != VERSION) {
      return false;
    }
    long body = sketch + HEADER_BYTES;
    int bytes = length - HEADER_BYTES;
    return switch (Memory.getByte(sketch + 1)) {
      case HASHES -> areHashes(body, bytes);
      case DENSE -> areRegisters(body, bytes);
      default -> false;
    };
  }

  private static boolean areHashes(long body, int bytes) {
    boolean valid = bytes % Long.BYTES == 0 && bytes <= MAX_HASHES * Long.BYTES;
    for (int at = 0; valid && at < bytes; at += Long.BYTES) {
      long hash = Memory.getLong(body + at);
      valid = hash != 0 && (at == 0 || Memory.getLong(body + at - Long.BYTES) < hash);
    }
    return valid;
  }

  private static boolean areRegisters(long body, int bytes) {
    boolean valid = bytes == REGISTERS;
    for (int at = 0; valid && at < bytes; at++) {
      valid = Byte.toUnsignedInt(Memory.getByte(body + at)) <= LARGEST_REGISTER;
    }
    return valid;
  }
}
