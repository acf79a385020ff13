package dev.sheaf.exec.spill;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.kernel.Kernels;
import dev.sheaf.exec.memory.Block;
import dev.sheaf.exec.memory.Buffer;
import dev.sheaf.exec.memory.Extent;
import dev.sheaf.exec.memory.Memory;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.memory.MemoryScope;
import dev.sheaf.exec.memory.SpillFolder;
import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.testing.Samples;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.vector.Batch;
import dev.sheaf.exec.vector.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SpillTest {
  private static final List<DataType> TYPES =
      List.of(DataType.decimal(38, 0), DataType.DOUBLE, DataType.VARBINARY);
  private static final Path OPEN_FILES = Path.of("/proc/self/fd");

  @TempDir Path folder;

  @Test
  void batchesOfAnyEncodingComeBackTheSame() {
    for (int seed = 0; seed < 40; seed++) {
      try (Samples samples = new Samples(seed)) {
        Profile profile = new Profile();
        BatchFile file = new Spill(samples.workspace, profile).newFile();
        List<List<Value>> written = new ArrayList<>();
        for (int i = 0; i < 5; i++) {
          Batch batch = randomBatch(samples, samples.length() + (i == 4 ? 8000 : 0));
          written.addAll(rowsOf(batch));
          file.append(batch);
        }
        assertThat(read(file, samples.workspace)).as("seed %d", seed).isEqualTo(written);
        assertThat(file.rows()).isEqualTo(written.size());
        assertThat(profile.counters()).containsEntry(Spill.SPILLED_BYTES, file.bytes());
      }
    }
  }

  @Test
  void aPartitionIsSplitAgainAtTheNextLevel() {
    try (Samples samples = new Samples(1)) {
      Spill spill = new Spill(samples.workspace, new Profile());
      PartitionedFile first = spill.newPartitions(TYPES, 8, 0);
      PartitionedFile second = spill.newPartitions(TYPES, 2, 1);
      long[] hashes =
          LongStream.iterate(0, hash -> hash + 1)
              .filter(hash -> first.partitionOf(hash) == 200)
              .limit(5000)
              .toArray();
      Batch batch = randomBatch(samples, hashes.length);
      for (PartitionedFile file : List.of(first, second)) {
        PartitionedFile.Writer writer = file.newWriter();
        writer.append(batch, hashes);
        writer.flush();
      }
      List<List<Value>> rows = rowsOf(batch);
      assertThat(read(first.partitions().get(200), samples.workspace)).isEqualTo(rows);
      for (int i = 0; i < 4; i++) {
        int partition = i;
        assertThat(read(second.partitions().get(partition), samples.workspace))
            .hasSizeGreaterThan(1000)
            .isEqualTo(
                IntStream.range(0, hashes.length)
                    .filter(row -> second.partitionOf(hashes[row]) == partition)
                    .mapToObj(rows::get)
                    .toList());
      }
    }
  }

  @Test
  void anOperatorSpillsOnceItHoldsMoreThanIsFree() {
    try (MemoryBudget budget = new MemoryBudget(64 << 20);
        MemoryScope one = budget.newScope();
        MemoryScope other = budget.newScope()) {
      Spill join = spillOf(one);
      Spill sort = spillOf(other);
      Block cached = budget.allocate(16 << 20);
      join.workspace().newBuffer().reserve(28 << 20);
      assertThat(join.isDue()).isFalse();
      assertThat(join.isDue(5 << 20)).isTrue();
      assertThat(sort.allowance()).isEqualTo(18 << 20);

      sort.workspace().memory().reserve(12 << 20);
      assertThat(join.isDue()).isTrue();
      assertThat(sort.isDue()).isFalse();

      join.workspace().memory().close();
      assertThat(one.heldBytes()).isZero();
      assertThat(sort.allowance()).isEqualTo(32 << 20);
      other.spillAbove(1 << 20);
      assertThat(sort.isDue()).isTrue();
      assertThat(spillOf(one).isDue()).isFalse();
      budget.release(cached);
    }
  }

  @Test
  void theFileHasNoNameAndEndsWithItsStatement() throws IOException {
    assumeTrue(Files.isDirectory(OPEN_FILES));
    Files.createFile(folder.resolve("left.spill"));
    try (MemoryBudget budget = new MemoryBudget(1 << 20, SpillFolder.claim(folder))) {
      try (MemoryScope memory = budget.newScope()) {
        Spill spill = spillOf(memory);
        long address = spill.workspace().newBuffer().reserveZeroed(1000);
        Extent extent = spill.write(address, 1000);
        spill.free(extent);
        assertThat(spill.write(address, 999).offset()).isEqualTo(extent.offset());
        assertThat(folder).isEmptyDirectory();
        assertThat(openSpillFiles()).hasSize(1);
      }
      assertThat(openSpillFiles()).isEmpty();
      assertThat(budget.used()).isZero();
      assertThat(budget.committed()).isZero();
    }
  }

  @Test
  void damageIsFound() {
    try (Samples samples = new Samples(1)) {
      Spill spill = new Spill(samples.workspace, new Profile());
      long address = samples.workspace.newBuffer().reserveZeroed(1000);
      Extent extent = spill.write(address, 1000);
      spill.free(extent);
      Memory.putByte(address + 500, (byte) 1);
      spill.write(address, 1000);
      assertThatThrownBy(() -> spill.read(extent, address))
          .hasFieldOrPropertyWithValue("code", ErrorCode.CORRUPT_DATA);
    }
  }

  @Test
  void theLastOfTheDiskIsLeftFree() {
    try (MemoryBudget budget = new MemoryBudget(1 << 20, new SpillFolder(folder, Long.MAX_VALUE));
        MemoryScope memory = budget.newScope()) {
      assertThatThrownBy(() -> spillOf(memory).write(memory.newBuffer().reserve(8), 8))
          .hasFieldOrPropertyWithValue("code", ErrorCode.IO_ERROR)
          .hasMessageContainingAll(folder.toString(), "nearly full");
    }
  }

  private List<Path> openSpillFiles() throws IOException {
    List<Path> targets = new ArrayList<>();
    try (Stream<Path> links = Files.list(OPEN_FILES)) {
      for (Path link : links.toList()) {
        try {
          targets.add(Files.readSymbolicLink(link));
        } catch (NoSuchFileException _) {
          // Another thread has closed it since.
        }
      }
    }
    Path real = folder.toRealPath();
    return targets.stream().filter(target -> target.startsWith(real)).toList();
  }

  private static Spill spillOf(MemoryScope memory) {
    return new Spill(new Workspace(memory, Kernels.PLAIN), new Profile());
  }

  private static Batch randomBatch(Samples samples, int rows) {
    return Batch.of(
        rows, TYPES.stream().map(type -> samples.column(type.physical(), rows).vector()).toList());
  }

  private static List<List<Value>> read(BatchFile file, Workspace workspace) {
    Buffer buffer = workspace.newBuffer();
    List<List<Value>> rows = new ArrayList<>();
    for (int i = 0; i < file.batches(); i++) {
      rows.addAll(rowsOf(file.read(i, buffer)));
    }
    return rows;
  }

  private static List<List<Value>> rowsOf(Batch batch) {
    return IntStream.range(0, batch.rows())
        .mapToObj(
            row ->
                IntStream.range(0, batch.columnCount())
                    .mapToObj(column -> batch.column(column).get(row))
                    .toList())
        .toList();
  }
}
