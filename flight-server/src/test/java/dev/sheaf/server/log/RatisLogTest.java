package dev.sheaf.server.log;

import static dev.sheaf.server.Folders.await;
import static dev.sheaf.server.Folders.copy;
import static dev.sheaf.server.Folders.find;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.primitives.Bytes;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.proto.RaftProtos.StateMachineLogEntryProto;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RatisLogTest {
  private static final LogOptions NO_SNAPSHOTS = new LogOptions(16 << 20, 1024);
  private static final List<String> LINES = List.of("first", "second", "third-" + "x".repeat(2000));

  private static final Logger RATIS = Logger.getLogger("org.apache.ratis");

  @TempDir Path temporary;
  private final UUID node = UUID.randomUUID();
  private int folders;

  /// These tests make Ratis fail on purpose.
  @BeforeAll
  static void silenceRatis() {
    RATIS.setLevel(Level.OFF);
  }

  @AfterAll
  static void restoreRatis() {
    RATIS.setLevel(null);
  }

  @Test
  void replaysItsEntriesAfterACrash() throws IOException {
    Lines state = reopen(crashedAfter(LINES));
    assertThat(state.lines).isEqualTo(LINES);
    assertThat(state.restored).isZero();
  }

  @Test
  void startsFromASnapshotAfterACleanStop() throws IOException {
    Path folder = newFolder();
    try (Log log = open(folder, new Lines(), NO_SNAPSHOTS)) {
      assertThat(LINES.stream().map(line -> append(log, line))).containsExactly("1", "2", "3");
    }
    Lines state = reopen(folder);
    assertThat(state.lines).isEqualTo(LINES);
    assertThat(state.restored).isEqualTo(3);
  }

  @Test
  void takesSnapshotsAsItGrowsAndPurgesWhatTheyCover() throws IOException {
    Path folder = newFolder();
    List<String> lines = IntStream.range(0, 200).mapToObj(i -> i + "y".repeat(200)).toList();
    try (Log log = open(folder, new Lines(), new LogOptions(8 << 10, 1024))) {
      lines.forEach(line -> append(log, line));
      await(() -> find(folder, "log_0-*").isEmpty() && !find(folder, "snapshot.*").isEmpty());
    }
    assertThat(find(folder, "snapshot.*")).hasSize(1);
    assertThat(reopen(folder).lines).isEqualTo(lines);
  }

  @Test
  void takesAnEntryOfTheLargestSizeAndRefusesALargerOne() throws IOException {
    String widest = "w".repeat(Log.MAX_ENTRY_BYTES);
    Path folder = newFolder();
    Path crashed;
    try (Log log = open(folder, new Lines(), new LogOptions(1 << 30, 1024))) {
      assertThatThrownBy(() -> append(log, widest + "w")).hasMessageContaining("the limit is");
      append(log, widest);
      crashed = copy(folder, newFolder());
    }
    assertThat(reopen(crashed).lines.stream().map(String::length)).containsExactly(widest.length());
  }

  @ParameterizedTest
  @ValueSource(strings = {"cut", "zeroed", "hole"})
  void trimsATornTailAndGoesOn(String tear) throws IOException {
    Path folder = crashedAfter(LINES);
    edit(
        folder,
        bytes -> {
          int sector = (indexOf(bytes, "third") + 512) & -512;
          if (!tear.equals("cut")) {
            Arrays.fill(bytes, sector, tear.equals("hole") ? sector + 512 : bytes.length, (byte) 0);
          }
          return tear.equals("cut") ? Arrays.copyOf(bytes, sector) : bytes;
        });
    assertThat(reopen(crashedAfter(folder, List.of("fourth"))).lines)
        .containsExactly("first", "second", "fourth");
  }

  @Test
  void readsATailCutAtAnyByteAsItsWholeEntries() throws IOException {
    Path folder = crashedAfter(List.of("first", "second"));
    Path file = find(folder, "log_inprogress_*").getFirst();
    byte[] whole = Files.readAllBytes(file);
    // After the header, Ratis's own entry and ours each have a length, a body and a checksum.
    int firstStart = 8 + 1 + whole[8] + 4;
    int firstEnd = firstStart + 1 + whole[firstStart] + 4;
    for (int length = 0; length < indexOf(whole, "second") + "second".length(); length++) {
      for (int padding : List.of(0, 4096)) {
        Files.write(file, Arrays.copyOf(Arrays.copyOf(whole, length), length + padding));
        Lines state = new Lines();
        new LogFolder(folder).replay(state);
        boolean hasFirst = Arrays.mismatch(whole, Files.readAllBytes(file)) >= firstEnd;
        assertThat(state.lines).isEqualTo(hasFirst ? List.of("first") : List.of());
      }
    }
  }

  @Test
  void trimsGoodEntriesThatWereWrittenWithATornOne() throws IOException {
    for (long syncedIndex : List.of(2L, 3L)) {
      Path folder = crashedAfter(LINES);
      edit(
          folder,
          bytes -> {
            int start = indexOf(bytes, "third");
            Arrays.fill(bytes, start, start + 3000, (byte) 0);
            return Bytes.concat(Arrays.copyOf(bytes, start + 3000), record(4, syncedIndex));
          });
      if (syncedIndex == 2) {
        assertThat(reopen(folder).lines).containsExactly("first", "second");
      } else {
        assertThatThrownBy(() -> reopen(folder)).hasMessageContaining("in entry 3");
      }
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"first", "second", "third"})
  void refusesToStartOnAFlippedBitAndChangesNothing(String line) throws IOException {
    Path folder = crashedAfter(LINES);
    byte[] damaged =
        edit(
            folder,
            bytes -> {
              bytes[indexOf(bytes, line)] ^= 1;
              return bytes;
            });
    Path file = find(folder, "log_inprogress_*").getFirst();
    assertThatThrownBy(() -> reopen(folder))
        .hasMessageContaining(file.toString())
        .hasFieldOrPropertyWithValue("code", ErrorCode.CORRUPT_DATA);
    assertThat(file).hasBinaryContent(damaged);
  }

  @Test
  void refusesADamagedOrMissingSnapshot() throws IOException {
    Path folder = newFolder();
    for (int start = 0; start < 2; start++) {
      try (Log log = open(folder, new Lines(), NO_SNAPSHOTS)) {
        append(log, "line");
      }
    }
    Path snapshot = find(folder, "snapshot.*").getFirst();
    byte[] bytes = Files.readAllBytes(snapshot);
    bytes[9] ^= 1;
    Files.write(snapshot, bytes);
    assertThatThrownBy(() -> reopen(folder)).hasMessageContaining(snapshot + " is damaged");
    Files.delete(snapshot);
    assertThatThrownBy(() -> reopen(folder)).hasMessageContaining("lacks entries 0 to");
  }

  /// Several times, since the failure races with the closing of the log.
  @RepeatedTest(8)
  void failsToStartWhenAnEntryCannotBeApplied() throws IOException {
    Path folder = crashedAfter(LINES);
    Lines failing =
        new Lines() {
          @Override
          public byte[] apply(long index, ByteBuffer entry) {
            throw new SheafException(ErrorCode.CORRUPT_DATA, "Unreadable");
          }
        };
    assertThatThrownBy(() -> open(folder, failing, NO_SNAPSHOTS)).hasMessage("Unreadable");
    Lines state = new Lines();
    new LogFolder(folder).replay(state);
    assertThat(state.lines).isEqualTo(LINES);
  }

  @Test
  void stopsWithoutHangingWhenItsFilesCannotBeWritten() throws IOException {
    Path folder = newFolder();
    try (Log log = open(folder, new Lines(), new LogOptions(1 << 20, 1024))) {
      append(log, "z".repeat(400_000));
      Files.delete(find(folder, "log_inprogress_*").getFirst());
      assertThatThrownBy(() -> append(log, "z".repeat(400_000)))
          .hasMessageContaining("may or may not have taken effect");
      assertThatThrownBy(() -> append(log, "more")).hasMessageContaining("restart the node");
    }
  }

  @Test
  void keepsItsLastSpaceForEntriesThatFreeSome() throws IOException {
    Path ballast = temporary.resolve("reserve");
    AtomicLong usable = new AtomicLong(10_000);
    DiskReserve reserve = new DiskReserve(ballast, 1000, usable::get);
    reserve.admit(10, Log.Purpose.ORDINARY);
    assertThat(ballast).hasSize(1000);

    usable.set(0);
    assertThatThrownBy(() -> reserve.admit(10, Log.Purpose.ORDINARY)).hasMessageContaining("full");
    assertThat(ballast).doesNotExist();
    reserve.admit(10, Log.Purpose.FREES_SPACE);

    usable.set(10_000);
    reserve.admit(10, Log.Purpose.ORDINARY);
    assertThat(ballast).hasSize(1000);
  }

  private Path crashedAfter(List<String> lines) throws IOException {
    return crashedAfter(newFolder(), lines);
  }

  /// The files of a running log, which are what killing its process would leave.
  private Path crashedAfter(Path folder, List<String> lines) throws IOException {
    try (Log log = open(folder, new Lines(), NO_SNAPSHOTS)) {
      lines.forEach(line -> append(log, line));
      return copy(folder, newFolder());
    }
  }

  private Path newFolder() {
    return temporary.resolve("log" + folders++);
  }

  private Log open(Path folder, LogState state, LogOptions options) throws IOException {
    return LoneLog.open(new LogFolder(folder), node, state, options);
  }

  private Lines reopen(Path folder) throws IOException {
    Lines state = new Lines();
    open(folder, state, NO_SNAPSHOTS).close();
    return state;
  }

  private static String append(Log log, String line) {
    byte[] answer = log.append(line.getBytes(StandardCharsets.UTF_8), Log.Purpose.ORDINARY);
    return new String(answer, StandardCharsets.UTF_8);
  }

  private static byte[] edit(Path folder, UnaryOperator<byte[]> change) throws IOException {
    Path file = find(folder, "log_inprogress_*").getFirst();
    byte[] changed = change.apply(Files.readAllBytes(file));
    Files.write(file, changed);
    return changed;
  }

  private static int indexOf(byte[] bytes, String text) {
    return Bytes.indexOf(bytes, text.getBytes(StandardCharsets.UTF_8));
  }

  private static byte[] record(long index, long syncedIndex) {
    byte[] entry =
        LogEntryProto.newBuilder()
            .setTerm(1)
            .setIndex(index)
            .setStateMachineLogEntry(
                StateMachineLogEntryProto.newBuilder()
                    .setLogData(new Envelope(syncedIndex, ByteBuffer.allocate(1)).toBytes()))
            .build()
            .toByteArray();
    byte[] framed = Bytes.concat(new byte[] {(byte) entry.length}, entry);
    CRC32C checksum = new CRC32C();
    checksum.update(framed);
    return Bytes.concat(framed, ByteBuffer.allocate(4).putInt((int) checksum.getValue()).array());
  }
}
