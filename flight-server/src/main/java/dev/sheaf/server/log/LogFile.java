package dev.sheaf.server.log;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.apache.ratis.proto.RaftProtos.LogEntryProto;
import org.apache.ratis.thirdparty.com.google.protobuf.CodedInputStream;
import org.jspecify.annotations.Nullable;

/// One file of a Ratis log, read without Ratis, which cannot tell a torn tail from damage.
///
/// After a header, each record is a varint length, an entry, and the CRC32C of both. The last file
/// is still open: it ends in zeros that were written ahead.
///
/// @param lastIndex -1 for the open file
record LogFile(Path path, long firstIndex, long lastIndex) {
  private static final byte[] HEADER = "RaftLog1".getBytes(StandardCharsets.US_ASCII);
  private static final Pattern NAME = Pattern.compile("log_(?:inprogress_(\\d+)|(\\d+)-(\\d+))");
  private static final int SECTOR_BYTES = 512;

  /// An entry starts with its term and its index, which are protobuf fields 1 and 2.
  private static final int TERM_TAG = 8;

  private static final int INDEX_TAG = 16;

  /// The good entries of a file.
  ///
  /// @param tornAt where a torn tail starts, or -1 if there is none
  record Contents(List<LogEntryProto> entries, long tornAt) {}

  /// What looks like a record, before its checksum is tested.
  private record Frame(int start, int entryStart, int entryEnd, long index) {
    int end() {
      return entryEnd + Integer.BYTES;
    }
  }

  static Optional<LogFile> of(Path path) {
    Matcher name = NAME.matcher(path.toFile().getName());
    if (!name.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        name.group(1) != null
            ? new LogFile(path, Long.parseLong(name.group(1)), -1)
            : new LogFile(path, Long.parseLong(name.group(2)), Long.parseLong(name.group(3))));
  }

  boolean isOpen() {
    return lastIndex < 0;
  }

  /// Throws if the file is damaged.
  ///
  /// @param syncedIndex an index that is known to have reached the disk
  Contents read(long syncedIndex) throws IOException {
    byte[] bytes = Files.readAllBytes(path);
    List<LogEntryProto> entries = new ArrayList<>();
    int position = 0;
    if (Arrays.equals(bytes, 0, Math.min(bytes.length, HEADER.length), HEADER, 0, HEADER.length)) {
      position = HEADER.length;
      for (Frame frame = frameAt(bytes, position);
          frame != null && frame.index == firstIndex + entries.size() && isIntact(bytes, frame);
          frame = frameAt(bytes, position)) {
        entries.add(parse(bytes, frame));
        position = frame.end();
      }
    }
    long nextIndex = firstIndex + entries.size();
    boolean clean = isZero(bytes, position, bytes.length);
    boolean sound =
        isOpen()
            ? clean || (nextIndex > syncedIndex && isTorn(bytes, position, nextIndex))
            : clean && nextIndex == lastIndex + 1;
    if (!sound) {
      throw new SheafException(
          ErrorCode.CORRUPT_DATA,
          "The log file %s is damaged at byte %d, in entry %d"
              .formatted(path, position, nextIndex));
    }
    return new Contents(entries, clean ? -1 : position);
  }

  /// Whether a write that never finished explains a bad record. Such a write leaves holes, and its
  /// sectors may reach the disk in any order, so good records may follow; but none of those can
  /// have seen this one synced.
  private static boolean isTorn(byte[] bytes, int position, long index) throws IOException {
    Frame bad = frameAt(bytes, position);
    if (position == 0 ? !isZero(bytes, HEADER.length, bytes.length) : isWhole(bytes, bad, index)) {
      return false;
    }
    for (int at = position + 1; at < bytes.length; at++) {
      Frame later = frameAt(bytes, at);
      if (later != null && later.index >= index && isIntact(bytes, later)) {
        LogEntryProto entry = parse(bytes, later);
        if (!entry.hasStateMachineLogEntry() || Envelope.of(entry).syncedIndex() >= index) {
          return false;
        }
        at = later.end() - 1;
      }
    }
    return true;
  }

  /// Whether the expected record was written from end to end.
  private static boolean isWhole(byte[] bytes, @Nullable Frame frame, long index) {
    if (frame == null || frame.index != index) {
      return false;
    }
    int stored = ByteBuffer.wrap(bytes).getInt(frame.entryEnd);
    int unwrittenBits = Integer.numberOfTrailingZeros(stored) & -Byte.SIZE;
    if (stored == 0 || (stored ^ checksum(bytes, frame)) >>> unwrittenBits == 0) {
      return false;
    }
    for (int at = frame.start & -SECTOR_BYTES;
        at + SECTOR_BYTES <= frame.end();
        at += SECTOR_BYTES) {
      if (isZero(bytes, Math.max(at, frame.start), at + SECTOR_BYTES)) {
        return false;
      }
    }
    return true;
  }

  private static @Nullable Frame frameAt(byte[] bytes, int start) {
    // The tag follows a length of one to four bytes. Testing for it first keeps a search quick.
    int entryStart = start + 1;
    while (entryStart < Math.min(bytes.length, start + 4) && bytes[entryStart - 1] < 0) {
      entryStart++;
    }
    if (entryStart >= bytes.length || bytes[entryStart] != TERM_TAG) {
      return null;
    }
    try {
      CodedInputStream in = CodedInputStream.newInstance(bytes, start, bytes.length - start);
      int length = in.readRawVarint32();
      if (length <= 0 || length > bytes.length - entryStart - Integer.BYTES) {
        return null;
      }
      in.skipField(in.readTag());
      long index = in.readTag() == INDEX_TAG ? in.readUInt64() : 0;
      return new Frame(start, entryStart, entryStart + length, index);
    } catch (IOException notARecord) {
      return null;
    }
  }

  private static boolean isIntact(byte[] bytes, Frame frame) {
    return ByteBuffer.wrap(bytes).getInt(frame.entryEnd) == checksum(bytes, frame);
  }

  private static int checksum(byte[] bytes, Frame frame) {
    CRC32C checksum = new CRC32C();
    checksum.update(bytes, frame.start, frame.entryEnd - frame.start);
    return (int) checksum.getValue();
  }

  private static LogEntryProto parse(byte[] bytes, Frame frame) throws IOException {
    return LogEntryProto.parser()
        .parseFrom(bytes, frame.entryStart, frame.entryEnd - frame.entryStart);
  }

  private static boolean isZero(byte[] bytes, int from, int to) {
    // Every byte equals the one before it, and the first is zero.
    return from >= to
        || (bytes[from] == 0 && Arrays.equals(bytes, from, to - 1, bytes, from + 1, to));
  }
}
