package dev.sheaf.exec.function;

import com.dynatrace.hash4j.hashing.Hasher32;
import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.OffHeapBytes;
import dev.sheaf.exec.vector.Vector;
import java.util.Arrays;
import java.util.zip.CRC32;

/// Quick hashes, with the values that StarRocks and Doris give. With several arguments, the hash of
/// each is the seed for the next.
final class HashFunctions {
  private static final int MURMUR_SEED = 104_729;

  private static final Hasher32 MURMUR = Hashing.murmur3_32(MURMUR_SEED);
  private static final Hasher32 XXH32 = Hashing.xxh32();
  private static final Hasher64 XXH64 = Hashing.xxh64();
  private static final Hasher64 XXH3 = Hashing.xxh3_64();

  private HashFunctions() {}

  @Scalar(
      name = "hash",
      type = "ANY... -> BIGINT",
      strict = false,
      doc =
          "A 64-bit hash of the arguments. It is never NULL, and does not change between versions.")
  static Vector hash(BatchCall call) {
    int rows = call.rows();
    long[] hashes = call.state(long[].class, () -> new long[Batch.MAX_ROWS]);
    // The seed keeps zero from hashing to itself.
    Arrays.fill(hashes, 0, rows, 1);
    for (int i = 0; i < call.operands().columnCount(); i++) {
      Hashes.combine(hashes, call.operands().column(i), call.workspace().kernels());
    }
    for (int row = 0; row < rows; row++) {
      hashes[row] = Hashes.ofLong(hashes[row]);
    }
    Memory.copy(hashes, call.reserve(), rows);
    return call.longs();
  }

  @Scalar(
      name = "crc32",
      type = {"VARCHAR -> BIGINT", "VARBINARY -> BIGINT"},
      range = {0, 0xFFFFFFFFL},
      doc = "The CRC-32 checksum.")
  static long crc32(Text x, Invocation call) {
    CRC32 checksum = call.state(CRC32.class, CRC32::new);
    checksum.reset();
    checksum.update(call.builder().append(x).bytes(), 0, x.length());
    return checksum.getValue();
  }

  @Scalar(
      name = "murmur_hash3_32",
      type = {"VARCHAR... -> INT", "VARBINARY... -> INT"},
      doc = "The 32-bit MurmurHash3, with the seed 104729.")
  static long murmur32(Text x, Invocation call) {
    int hash = hash(MURMUR, x);
    for (int i = 1; i < call.argumentCount(); i++) {
      hash = hash(Hashing.murmur3_32(hash), call.text(i));
    }
    return hash;
  }

  @Scalar(
      name = "murmur_hash3_64",
      type = {"VARCHAR... -> BIGINT", "VARBINARY... -> BIGINT"},
      doc = "Doris's 64-bit MurmurHash3.")
  static long murmur64(Text x, Invocation call) {
    long hash = murmur64(x, 0);
    for (int i = 1; i < call.argumentCount(); i++) {
      hash = murmur64(call.text(i), hash);
    }
    return hash;
  }

  @Scalar(
      name = {"xx_hash32", "xxhash_32"},
      type = {"VARCHAR... -> INT", "VARBINARY... -> INT"},
      doc = "The XXH32 hash.")
  static long xxh32(Text x, Invocation call) {
    int hash = hash(XXH32, x);
    for (int i = 1; i < call.argumentCount(); i++) {
      hash = hash(Hashing.xxh32(hash), call.text(i));
    }
    return hash;
  }

  @Scalar(
      name = "xx_hash64",
      type = {"VARCHAR... -> BIGINT", "VARBINARY... -> BIGINT"},
      doc = "The XXH64 hash.")
  static long xxh64(Text x, Invocation call) {
    long hash = hash64(XXH64, x);
    for (int i = 1; i < call.argumentCount(); i++) {
      hash = hash64(Hashing.xxh64(hash), call.text(i));
    }
    return hash;
  }

  @Scalar(
      name = {"xx_hash3_64", "xxhash_64", "xxhash3_64"},
      type = {"VARCHAR... -> BIGINT", "VARBINARY... -> BIGINT"},
      doc = "The 64-bit XXH3 hash.")
  static long xxh3(Text x, Invocation call) {
    long hash = hash64(XXH3, x);
    for (int i = 1; i < call.argumentCount(); i++) {
      hash = hash64(Hashing.xxh3_64(hash), call.text(i));
    }
    return hash;
  }

  private static int hash(Hasher32 hasher, Text text) {
    return hasher.hashBytesToInt(OffHeapBytes.ALL, text.address(), text.length(), OffHeapBytes.ALL);
  }

  private static long hash64(Hasher64 hasher, Text text) {
    return hasher.hashBytesToLong(
        OffHeapBytes.ALL, text.address(), text.length(), OffHeapBytes.ALL);
  }

  /// One lane of the 128-bit algorithm, which no library offers.
  private static long murmur64(Text text, long seed) {
    long hash = seed;
    for (int at = 0; at < text.length(); at += Long.BYTES) {
      int count = Math.min(text.length() - at, Long.BYTES);
      hash ^=
          Long.rotateLeft(Words.get(text, at, count) * 0x87C37B91114253D5L, 31)
              * 0x4CF5AD432745937FL;
      hash = count == Long.BYTES ? Long.rotateLeft(hash, 27) * 5 + 0x52DCE729 : hash;
    }
    hash ^= text.length();
    hash = (hash ^ hash >>> 33) * 0xFF51AFD7ED558CCDL;
    hash = (hash ^ hash >>> 33) * 0xC4CEB9FE1A85EC53L;
    return hash ^ hash >>> 33;
  }
}
