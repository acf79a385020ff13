package dev.sheaf.store.segment;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A segment's name, unique in a cluster: the write that made it, and a number within that write.
public record SegmentId(long writeId, int ordinal) implements Comparable<SegmentId> {
  private static final Pattern FILE_NAME = Pattern.compile("(\\d{1,18})-(\\d{1,9})\\.seg");

  public static Optional<SegmentId> ofFileName(String name) {
    Matcher parts = FILE_NAME.matcher(name);
    return parts.matches()
        ? Optional.of(
            new SegmentId(Long.parseLong(parts.group(1)), Integer.parseInt(parts.group(2))))
        : Optional.empty();
  }

  public String fileName() {
    return writeId + "-" + ordinal + ".seg";
  }

  @Override
  public int compareTo(SegmentId other) {
    int order = Long.compare(writeId, other.writeId);
    return order != 0 ? order : Integer.compare(ordinal, other.ordinal);
  }
}
