package dev.sheaf.exec.kernel;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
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

  /// Bytes and shorts are compressed by a later extension, of which the JDK does not tell.
  static final boolean HAS_NARROW_COMPRESS = HAS_COMPRESS && cpuHas("avx512_vbmi2");

  /// The multiplication of longs comes with AVX-512 too.
  static final boolean HAS_LONG_MULTIPLY = REGISTER_BYTES == 64;

  private Species() {}

  private static boolean cpuHas(String flag) {
    try (Stream<String> lines = Files.lines(Path.of("/proc/cpuinfo"))) {
      return lines.filter(line -> line.startsWith("flags")).findFirst().orElse("").contains(flag);
    } catch (IOException _) {
      return false;
    }
  }
}
