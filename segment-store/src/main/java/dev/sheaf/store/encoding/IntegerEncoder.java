package dev.sheaf.store.encoding;

import dev.sheaf.exec.vector.Workspace;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Chooses how to store a run of integers. Packing is the quickest to read, so any other encoding
/// must be clearly smaller to be chosen.
final class IntegerEncoder {
  /// The share of the best size so far that a slower encoding must get below.
  private static final double WORTHWHILE = 0.8;

  /// The same for bit packing against whole bytes, which are read without a copy.
  private static final double WORTH_UNPACKING = 0.92;

  /// Once one of a stage pays, later stages are left to the streams that it nests.
  private static final List<List<Encoding>> STAGES =
      List.of(
          List.of(Encoding.RUN_LENGTH, Encoding.SPARSE),
          List.of(Encoding.SCALED),
          List.of(Encoding.DELTA, Encoding.BIT_SHUFFLED));

  private final Set<Encoding> allowed;
  private final Workspace workspace;

  /// @param allowed byte packing, which can hold anything, is always among them
  IntegerEncoder(Set<Encoding> allowed, Workspace workspace) {
    this.allowed = allowed;
    this.workspace = workspace;
  }

  /// The first `count` values must stay as they are until the plan is written.
  Plan plan(long[] values, int count) {
    Extent extent = Extent.of(values, count);
    Plan best = planPacked(values, count, extent);
    if (extent.bits() == 0) {
      return best;
    }
    for (List<Encoding> rivals : STAGES) {
      Plan packed = best;
      for (Encoding encoding : rivals) {
        if (allowed.contains(encoding)) {
          best = smaller(best, plan(encoding, values, count, extent, best), WORTHWHILE);
        }
      }
      if (best.bytes() < packed.bytes()) {
        break;
      }
    }
    return best;
  }

  private @Nullable Plan plan(
      Encoding encoding, long[] values, int count, Extent extent, Plan best) {
    return switch (encoding) {
      case CONSTANT, BYTE_PACKED, BIT_PACKED -> null;
      case DELTA ->
          looksSmooth(values, count, extent)
              ? DeltaStream.plan(values, count, extent, without(encoding))
              : null;
      case RUN_LENGTH -> RunLengthStream.plan(values, count, extent, without(encoding));
      case SPARSE ->
          // Its bitmap alone may be too large.
          (double) count / Byte.SIZE < WORTHWHILE * (double) best.bytes()
              ? SparseStream.plan(values, count, extent, without(encoding))
              : null;
      case SCALED -> ScaledStream.plan(values, count, extent, without(encoding));
      case BIT_SHUFFLED -> BitShuffledStream.plan(values, count, extent, workspace);
    };
  }

  /// The best of the encodings that give any one value at once.
  Plan planPacked(long[] values, int count, Extent extent) {
    if (extent.bits() == 0 && allowed.contains(Encoding.CONSTANT)) {
      return ConstantStream.plan(extent);
    }
    Plan bytes = BytePackedStream.plan(values, count, extent);
    if (extent.bits() == 0 || !allowed.contains(Encoding.BIT_PACKED)) {
      return bytes;
    }
    return smaller(bytes, BitPackedStream.plan(values, count, extent, workspace), WORTH_UNPACKING);
  }

  private static Plan smaller(Plan best, @Nullable Plan candidate, double share) {
    return candidate != null && candidate.bytes() < share * (double) best.bytes()
        ? candidate
        : best;
  }

  /// Whether, in a sample, neighbours are much closer than the values are overall.
  private static boolean looksSmooth(long[] values, int count, Extent extent) {
    long distances = 0;
    for (int i = 1; i < count; i += (count / 64) | 1) {
      long delta = values[i] - values[i - 1];
      distances |= delta ^ (delta >> 63);
    }
    return Long.SIZE - Long.numberOfLeadingZeros(distances) < extent.bits() - 1;
  }

  /// No encoding nests in itself, which bounds the depth and the time to choose.
  private IntegerEncoder without(Encoding encoding) {
    Set<Encoding> rest = EnumSet.copyOf(allowed);
    rest.remove(encoding);
    return new IntegerEncoder(rest, workspace);
  }
}
