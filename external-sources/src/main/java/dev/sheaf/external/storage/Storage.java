package dev.sheaf.external.storage;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// Where a lake's files are. Safe for many threads. A call may wait, for a bounded time.
public interface Storage {
  /// What a folder holds.
  ///
  /// @param version differs once a file has been written again
  record Child(String name, boolean isFolder, long size, Instant modified, String version) {}

  /// Empty if there is no such file.
  Optional<Blob> find(String location);

  /// In the order of their names, or none if there is no such folder.
  List<Child> list(String folder);

  default Blob get(String location) {
    return find(location)
        .orElseThrow(() -> new SheafException(ErrorCode.NOT_FOUND, "There is no file " + location));
  }

  static String join(String folder, String name) {
    return folder.endsWith("/") ? folder + name : folder + "/" + name;
  }

  static boolean isInS3(String location) {
    return location.matches("(?s)s3[an]?://.*");
  }
}
