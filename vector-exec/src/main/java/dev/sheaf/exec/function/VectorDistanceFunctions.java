package dev.sheaf.exec.function;

import dev.sheaf.exec.kernel.Bits;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.vector.Entries;
import dev.sheaf.exec.vector.FlatVector;
import dev.sheaf.exec.vector.Vector;

/// Functions of two arrays of doubles, as vectors.
final class VectorDistanceFunctions {
  private static final String OF_VECTORS = "ARRAY<DOUBLE>, ARRAY<DOUBLE> -> DOUBLE";

  private VectorDistanceFunctions() {}

  private enum Measure {
    PRODUCT,
    TAXICAB,
    EUCLIDEAN,
    SIMILARITY,
    COSINE_DISTANCE
  }

  @Scalar(
      name = "inner_product",
      type = OF_VECTORS,
      doc = "The dot product. Vectors must be equally long, and a NULL element gives NULL.")
  static Vector innerProduct(Entries a, Entries b, BatchCall call) {
    return measure("inner_product", Measure.PRODUCT, a, b, call);
  }

  @Scalar(name = "l1_distance", type = OF_VECTORS, doc = "The sum of the absolute differences.")
  static Vector taxicabDistance(Entries a, Entries b, BatchCall call) {
    return measure("l1_distance", Measure.TAXICAB, a, b, call);
  }

  @Scalar(name = "l2_distance", type = OF_VECTORS, doc = "The Euclidean distance.")
  static Vector euclideanDistance(Entries a, Entries b, BatchCall call) {
    return measure("l2_distance", Measure.EUCLIDEAN, a, b, call);
  }

  @Scalar(
      name = "cosine_similarity",
      type = OF_VECTORS,
      doc = "The cosine of the angle between the vectors, or NULL if one is all zeros.")
  static Vector cosineSimilarity(Entries a, Entries b, BatchCall call) {
    return measure("cosine_similarity", Measure.SIMILARITY, a, b, call);
  }

  @Scalar(name = "cosine_distance", type = OF_VECTORS, doc = "One less the cosine similarity.")
  static Vector cosineDistance(Entries a, Entries b, BatchCall call) {
    return measure("cosine_distance", Measure.COSINE_DISTANCE, a, b, call);
  }

  private static Vector measure(
      String name, Measure measure, Entries a, Entries b, BatchCall call) {
    FlatVector left = call.elements(a, 0);
    FlatVector right = call.elements(b, 1);
    long out = call.reserve();
    for (int row = 0; row < call.rows(); row++) {
      int length = call.isNull(row) ? 0 : a.lengths()[row];
      if (length != b.lengths()[row] && !call.isNull(row)) {
        throw ArrayFunctions.unequalLengths(name, length, b.lengths()[row]);
      }
      call.nullIf(anyNull(left, a, row) || anyNull(right, b, row), row);
      long x = left.address() + 8L * a.starts()[row];
      long y = right.address() + 8L * b.starts()[row];
      double result =
          switch (measure) {
            case PRODUCT -> product(x, y, length);
            case TAXICAB -> taxicab(x, y, length);
            case EUCLIDEAN -> euclidean(x, y, length);
            case SIMILARITY -> similarity(x, y, length, row, call);
            case COSINE_DISTANCE -> 1 - similarity(x, y, length, row, call);
          };
      Memory.putDouble(out + 8L * row, result);
    }
    return call.reals();
  }

  private static boolean anyNull(FlatVector elements, Entries array, int row) {
    long[] validity = elements.validity();
    return validity != null
        && Bits.next(validity, false, array.starts()[row], array.end(row)) < array.end(row);
  }

  private static double product(long x, long y, int length) {
    double sum = 0;
    for (long at = 0; at < 8L * length; at += 8) {
      sum += Memory.getDouble(x + at) * Memory.getDouble(y + at);
    }
    return sum;
  }

  private static double taxicab(long x, long y, int length) {
    double sum = 0;
    for (long at = 0; at < 8L * length; at += 8) {
      sum += Math.abs(Memory.getDouble(x + at) - Memory.getDouble(y + at));
    }
    return sum;
  }

  private static double euclidean(long x, long y, int length) {
    double sum = 0;
    for (long at = 0; at < 8L * length; at += 8) {
      double difference = Memory.getDouble(x + at) - Memory.getDouble(y + at);
      sum += difference * difference;
    }
    return Math.sqrt(sum);
  }

  private static double similarity(long x, long y, int length, int row, BatchCall call) {
    double norms = Math.sqrt(product(x, x, length) * product(y, y, length));
    call.nullIf(norms == 0, row);
    return product(x, y, length) / norms;
  }
}
