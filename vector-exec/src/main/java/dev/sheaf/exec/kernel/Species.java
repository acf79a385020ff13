package dev.sheaf.exec.kernel;

import jdk.incubator.vector.ByteVector;
import jdk.incubator.vector.DoubleVector;
import jdk.incubator.vector.IntVector;
import jdk.incubator.vector.LongVector;
import jdk.incubator.vector.ShortVector;
import jdk.incubator.vector.VectorShape;
import jdk.incubator.vector.VectorSpecies;

/// The SIMD register that the kernels use. Species must be constants, or their vectors are boxed.
final class Species {
  /// Bit-packed pages and [dev.sheaf.exec.memory.Memory#SLACK] assume at most 512 bits.
  private static final VectorShape SHAPE =
      VectorShape.forBitSize(Math.min(512, VectorShape.preferredShape().vectorBitSize()));

  static final VectorSpecies<Byte> BYTES = ByteVector.SPECIES_PREFERRED.withShape(SHAPE);
  static final VectorSpecies<Short> SHORTS = ShortVector.SPECIES_PREFERRED.withShape(SHAPE);
  static final VectorSpecies<Integer> INTS = IntVector.SPECIES_PREFERRED.withShape(SHAPE);
  static final VectorSpecies<Long> LONGS = LongVector.SPECIES_PREFERRED.withShape(SHAPE);
  static final VectorSpecies<Double> DOUBLES = DoubleVector.SPECIES_PREFERRED.withShape(SHAPE);

  static final int REGISTER_BYTES = BYTES.length();

  /// Mask registers and compress come with AVX-512. Elsewhere they are emulated, far too slowly.
  static final boolean HAS_COMPRESS = REGISTER_BYTES == 64;

  /// So does the multiplication of longs.
  static final boolean HAS_LONG_MULTIPLY = REGISTER_BYTES == 64;

  private Species() {}
}
