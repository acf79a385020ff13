package dev.sheaf.external.storage;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// Takes each location to the storage that its scheme names.
///
/// @param disk null if SQL may touch no file
public record AnyStorage(@Nullable Storage disk, Supplier<S3Storage> s3) implements Storage {
  private static final Pattern OTHER_SCHEME = Pattern.compile("(?s)(?!file:)(\\w+)://.*");

  @Override
  public Optional<Blob> find(String location) {
    return of(location).find(location);
  }

  @Override
  public List<Child> list(String folder) {
    return of(folder).list(folder);
  }

  private Storage of(String location) {
    Matcher other = OTHER_SCHEME.matcher(location);
    if (other.matches()) {
      if (Storage.isInS3(location)) {
        return s3.get();
      }
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED,
          "%s: Sheaf reads lakes from its disk and from S3, not from %s"
              .formatted(location, other.group(1)));
    }
    if (disk == null) {
      throw new SheafException(
          ErrorCode.PERMISSION_DENIED,
          location + " is on the server's disk, which needs a server started with --files DIR");
    }
    return disk;
  }
}
