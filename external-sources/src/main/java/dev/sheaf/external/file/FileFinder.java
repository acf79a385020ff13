package dev.sheaf.external.file;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/// Turns a path, a folder or a glob into files.
///
/// `*`, `?`, `[a-z]` and `{a,b}` match within a name, and `**` stands for any depth of folders. As
/// in a shell, they pass over names that start with a dot.
public final class FileFinder {
  private final Path base;
  private final boolean confined;

  private FileFinder(Path base, boolean confined) {
    this.base = base;
    this.confined = confined;
  }

  /// Finds whatever the process may read. Relative paths start at the working folder.
  public static FileFinder anywhere() {
    return new FileFinder(Path.of(""), false);
  }

  /// Finds only what lies in `folder`, where relative paths start. Neither `..` nor a link leaves
  /// it.
  public static FileFinder within(Path folder) {
    return new FileFinder(folder.toAbsolutePath(), true);
  }

  /// At least one file, sorted by path.
  public List<InputFile> find(String pattern) {
    try {
      Path path = fromBase(Path.of(pattern), pattern);
      SortedSet<Path> matches = expand(path, pattern, false);
      if (matches.size() == 1 && Files.isDirectory(matches.first())) {
        matches = filesBelow(matches.first(), pattern);
      } else if (matches.isEmpty() && Globs.hasWildcard(pattern)) {
        matches = expand(path, pattern, true);
        matches.removeIf(Files::isDirectory);
      }
      if (matches.isEmpty()) {
        throw new SheafException(ErrorCode.NOT_FOUND, "No file matches " + pattern);
      }
      return matches.stream().map(match -> InputFile.of(nameOf(match), match)).toList();
    } catch (InvalidPathException | PatternSyntaxException e) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT, pattern + " is neither a path nor a glob", e);
    } catch (UncheckedIOException e) {
      throw InputFile.unreadable(pattern, requireNonNull(e.getCause()));
    } catch (IOException e) {
      throw InputFile.unreadable(pattern, e);
    }
  }

  private SortedSet<Path> filesBelow(Path folder, String pattern) throws IOException {
    SortedSet<Path> files = new TreeSet<>();
    for (Path path : matchingChildren(folder, Globs.ANY_DEPTH)) {
      if (Globs.LAKE_MARKS.stream().anyMatch(mark -> Files.exists(path.resolve(mark)))) {
        throw Globs.lakeTable(nameOf(path));
      }
      if (!Files.isDirectory(path)
          && Streams.stream(folder.relativize(path))
              .map(Path::toString)
              .noneMatch(Globs::isLeftOver)) {
        checkInside(path, pattern);
        files.add(path);
      }
    }
    return files;
  }

  private void checkInside(Path path, String pattern) throws IOException {
    if (confined && !path.toRealPath().startsWith(base.toRealPath())) {
      throw outside(pattern);
    }
  }

  /// The path of exactly this name, whose folder must exist.
  public Path locate(String name) {
    return walk(name, false);
  }

  /// Where a file of this name is to be written. The folders that lead to it are made.
  public Path place(String name) {
    return walk(name, true);
  }

  private Path walk(String name, boolean makesFolders) {
    try {
      Path path = fromBase(Path.of(name), name);
      Path place = path.isAbsolute() ? path.getRoot() : base.toAbsolutePath();
      for (Path step : path) {
        if (Files.notExists(place)) {
          if (!makesFolders) {
            throw new NoSuchFileException(name);
          }
          Files.createDirectories(place);
        }
        place = place.resolve(step);
        if (Files.exists(place, LinkOption.NOFOLLOW_LINKS)) {
          checkInside(place, name);
        }
      }
      return place;
    } catch (InvalidPathException e) {
      throw new SheafException(ErrorCode.INVALID_STATEMENT, name + " is not a path", e);
    } catch (IOException e) {
      throw InputFile.unreadable(name, e);
    }
  }

  private Path fromBase(Path path, String pattern) throws IOException {
    if (!confined || !path.isAbsolute()) {
      return path;
    }
    for (Path spelling : List.of(base, base.normalize(), base.toRealPath())) {
      if (path.startsWith(spelling)) {
        return spelling.relativize(path);
      }
    }
    throw outside(pattern);
  }

  /// Goes a name at a time, so that nothing outside the folder is so much as listed.
  private SortedSet<Path> expand(Path path, String pattern, boolean wildcards) throws IOException {
    SortedSet<Path> found = new TreeSet<>(Set.of(path.isAbsolute() ? path.getRoot() : base));
    for (Path name : path) {
      SortedSet<Path> children = new TreeSet<>();
      for (Path folder : found) {
        if (Files.isDirectory(folder)) {
          children.addAll(
              wildcards && Globs.hasWildcard(name.toString())
                  ? matchingChildren(folder, name.toString())
                  : List.of(folder.resolve(name)));
        }
      }
      // What cannot be looked at is kept, so that it is reported and not silently left out.
      children.removeIf(Files::notExists);
      for (Path child : children) {
        checkInside(child, pattern);
      }
      found = children;
    }
    return found;
  }

  private static List<Path> matchingChildren(Path folder, String glob) throws IOException {
    if (glob.equals(Globs.ANY_DEPTH)) {
      List<Path> descendants = new ArrayList<>(List.of(folder));
      for (Path child : matchingChildren(folder, "*")) {
        // Links are not followed down, since they may form a loop.
        boolean descend = Files.isDirectory(child) && !Files.isSymbolicLink(child);
        descendants.addAll(descend ? matchingChildren(child, glob) : List.of(child));
      }
      return descendants;
    }
    Predicate<String> matcher = Globs.matcher(glob);
    try (Stream<Path> children = Files.list(folder)) {
      return children.filter(child -> matcher.test(child.getFileName().toString())).toList();
    }
  }

  private String nameOf(Path match) {
    return (confined ? base.relativize(match) : match).toString();
  }

  private static SheafException outside(String pattern) {
    return new SheafException(
        ErrorCode.PERMISSION_DENIED, pattern + " leads outside the folder that --files names");
  }
}
