package dev.sheaf.external.file;

import com.google.common.base.CharMatcher;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.nio.file.FileSystems;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.util.List;
import java.util.function.Predicate;

/// What the names in a pattern match, on the disk and in S3 alike.
public final class Globs {
  public static final String ANY_DEPTH = "**";
  public static final List<String> LAKE_MARKS = List.of("_delta_log", ".hoodie");
  private static final CharMatcher WILDCARD = CharMatcher.anyOf("*?[{");

  /// Matching backtracks, so its cost grows steeply with each star.
  private static final int MAX_STARS_IN_NAME = 6;

  private Globs() {}

  public static boolean hasWildcard(String text) {
    return WILDCARD.matchesAnyOf(text);
  }

  public static Predicate<String> matcher(String glob) {
    if (CharMatcher.is('*').countIn(glob) > MAX_STARS_IN_NAME) {
      throw new SheafException(
          ErrorCode.LIMIT_EXCEEDED,
          "%s has more than %d stars in one name".formatted(glob, MAX_STARS_IN_NAME));
    }
    PathMatcher matcher = FileSystems.getDefault().getPathMatcher("glob:" + glob);
    return name ->
        (glob.startsWith(".") || !name.startsWith(".")) && matcher.matches(Path.of(name));
  }

  /// What writers leave beside their data, such as `_SUCCESS` and `_temporary`.
  public static boolean isLeftOver(String name) {
    return name.startsWith("_") && !name.contains("=");
  }

  public static SheafException lakeTable(String folder) {
    return new SheafException(
        ErrorCode.NOT_SUPPORTED,
        folder
            + " is a lake table, whose files also hold rows that have been replaced or deleted; read it through a catalog");
  }
}
