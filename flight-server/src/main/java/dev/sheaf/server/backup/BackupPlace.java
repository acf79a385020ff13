package dev.sheaf.server.backup;

import com.google.common.hash.Hashing;
import dev.sheaf.server.catalog.BackupImage;
import dev.sheaf.store.segment.SegmentId;
import dev.sheaf.store.segment.SegmentInfo;
import dev.sheaf.store.segment.SegmentStore;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Where backups are kept. Each is a file `NUMBER.backup`, which is written last, and the files in
/// `segments` that it names. Those are named after their contents, so backups share them, even
/// those of different clusters.
interface BackupPlace extends AutoCloseable {
  String SEGMENTS = "segments";
  String SUFFIX = ".backup";

  /// The most that a segment's name has room for.
  int NAME_BITS = 59;

  /// In ascending order.
  List<Long> numbers();

  BackupImage read(long number);

  /// Copies the files that it lacks, or has damaged, and then adds the backup.
  void add(BackupImage image, SegmentStore source, Runnable checkpoint);

  /// Gives a store a verified copy of one of a backup's segments.
  SegmentInfo fetch(SegmentInfo segment, SegmentStore target, SegmentId id, Runnable checkpoint);

  @Override
  void close();

  static List<Long> numbersOf(Stream<String> fileNames) {
    return fileNames
        .filter(name -> name.matches("\\d{1,18}" + Pattern.quote(SUFFIX)))
        .map(name -> Long.valueOf(name.substring(0, name.indexOf('.'))))
        .sorted()
        .toList();
  }

  static SegmentInfo copyOf(SegmentInfo segment) {
    long hash =
        Hashing.sha256()
            .newHasher()
            .putLong(segment.id().writeId())
            .putInt(segment.id().ordinal())
            .putLong(segment.bytes())
            .putInt(segment.checksum())
            .hash()
            .asLong();
    return new SegmentInfo(
        new SegmentId(hash >>> (Long.SIZE - NAME_BITS), 0),
        segment.rows(),
        segment.bytes(),
        segment.checksum());
  }
}
