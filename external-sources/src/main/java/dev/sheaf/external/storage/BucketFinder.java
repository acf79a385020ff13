package dev.sheaf.external.storage;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.file.Globs;
import dev.sheaf.external.file.InputFile;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;

/// Turns an object's name, a folder or a glob into files, as [FileFinder] does on the disk.
public record BucketFinder(S3Storage store) {
  /// At least one file, sorted by name.
  public List<InputFile> find(String pattern) {
    List<Blob> found = pattern.endsWith("/") ? List.of() : store.find(pattern).stream().toList();
    if (found.isEmpty()) {
      List<String> steps = Splitter.on('/').splitToList(pattern);
      int plain = Iterables.indexOf(steps, Globs::hasWildcard);
      try {
        found =
            (plain < 0
                    ? below(pattern)
                    : matching(
                        String.join("/", steps.subList(0, plain)),
                        steps.subList(plain, steps.size())))
                .toList();
      } catch (PatternSyntaxException e) {
        throw new SheafException(
            ErrorCode.INVALID_STATEMENT, pattern + " is neither a path nor a glob", e);
      }
    }
    if (found.isEmpty()) {
      throw new SheafException(ErrorCode.NOT_FOUND, "No file matches " + pattern);
    }
    return ImmutableSortedSet.copyOf(Comparator.comparing(Blob::name), found).stream()
        .map(Blob::asFile)
        .toList();
  }

  private Stream<Blob> below(String folder) {
    List<Storage.Child> children = store.list(folder);
    if (children.stream().map(Storage.Child::name).anyMatch(Globs.LAKE_MARKS::contains)) {
      throw Globs.lakeTable(folder);
    }
    return children.stream()
        .filter(child -> !child.name().startsWith(".") && !Globs.isLeftOver(child.name()))
        .flatMap(
            child ->
                child.isFolder()
                    ? below(Storage.join(folder, child.name()))
                    : Stream.of(store.listed(folder, child)));
  }

  private Stream<Blob> matching(String folder, List<String> steps) {
    List<String> rest = steps.subList(1, steps.size());
    boolean isAnyDepth = steps.getFirst().equals(Globs.ANY_DEPTH);
    Predicate<String> matcher = Globs.matcher(isAnyDepth ? "*" : steps.getFirst());
    List<String> inside = isAnyDepth ? steps : rest;
    return Stream.concat(
        isAnyDepth && !rest.isEmpty() ? matching(folder, rest) : Stream.empty(),
        store.list(folder).stream()
            .filter(
                child ->
                    matcher.test(child.name())
                        && (child.isFolder() ? !inside.isEmpty() : rest.isEmpty()))
            .flatMap(
                child ->
                    child.isFolder()
                        ? matching(Storage.join(folder, child.name()), inside)
                        : Stream.of(store.listed(folder, child))));
  }
}
