package dev.sheaf.exec.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.memory.ByteArena;
import dev.sheaf.exec.testing.Samples;
import dev.sheaf.exec.vector.Hashes;
import dev.sheaf.exec.vector.Workspace;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/// Keys whose hashes have one tag and one home, which chance would hardly ever bring together.
class IndexedRowsTest {
  private static final Packing ONE_WORD = Packing.of(List.of(new Dimension(0, 1, false)), 0);

  private final Samples samples = new Samples(1);
  private final Workspace workspace = samples.workspace;
  private final Blobs blobs = new Blobs(workspace.memory());
  private final IndexedRows table = new IndexedRows(ONE_WORD, 1, blobs, workspace);

  @AfterEach
  void release() {
    samples.close();
  }

  @Test
  void lookingUpTellsThemApart() {
    long[] keys = {twin(1), twin(2), twin(1), twin(3), twin(2), twin(3)};
    Groups found = Groups.reserve(workspace.newBuffer(), keys.length);
    table.clear(keys.length);

    table.lookUp(
        new States(samples.write(keys, 8), 8, 8, blobs), found, new ByteArena(workspace.memory()));

    assertThat(Samples.read(found.address(), 4, keys.length)).containsExactly(0, 1, 0, 2, 1, 2);
    assertThat(Samples.read(table.row(0), 8, 2 * table.size()))
        .containsExactly(twin(1), 0, twin(2), 0, twin(3), 0);
  }

  @Test
  void absorbingListsOnlyTrueRepeats() {
    Groups targets = Groups.reserve(workspace.newBuffer(), 2);
    Groups sources = Groups.reserve(workspace.newBuffer(), 2);
    table.clear(4);

    assertThat(
            table.absorb(samples.write(new long[] {twin(1), 10, twin(2), 20}, 8), targets, sources))
        .isZero();
    assertThat(
            table.absorb(samples.write(new long[] {twin(3), 30, twin(2), 21}, 8), targets, sources))
        .isOne();

    assertThat(List.of(targets.get(0), sources.get(0))).containsExactly(1, 1);
    assertThat(Samples.read(table.row(0), 8, 2 * table.size()))
        .containsExactly(twin(1), 10, twin(2), 20, twin(3), 30);
  }

  /// Undoes the hash, step by step.
  private static long twin(int number) {
    long hash = 0x1234_5678_0000_0001L | (long) number << 20;
    long key =
        unshift(
            unshift(unshift(hash, 31) * inverse(0x94D049BB133111EBL), 27)
                * inverse(0xBF58476D1CE4E5B9L),
            30);
    assertThat(Hashes.ofLong(key)).isEqualTo(hash);
    return key;
  }

  private static long unshift(long value, int bits) {
    return value ^ value >>> bits ^ value >>> (2 * bits);
  }

  private static long inverse(long odd) {
    return BigInteger.valueOf(odd).modInverse(BigInteger.ONE.shiftLeft(Long.SIZE)).longValue();
  }
}
