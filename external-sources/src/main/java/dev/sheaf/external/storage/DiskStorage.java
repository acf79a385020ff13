package dev.sheaf.external.storage;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.external.file.FileFinder;
import dev.sheaf.external.file.InputFile;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Files on the node's own disk, inside one folder, whatever a table's metadata may point at.
public record DiskStorage(FileFinder finder) implements Storage {
  private static final Pattern SCHEME = Pattern.compile("^file:(//)?");

  @Override
  public Optional<Blob> find(String location) {
    return locate(location)
        .filter(Files::isRegularFile)
        .map(path -> InputFile.of(location, path))
        .map(file -> new LocalBlob(file, file));
  }

  @Override
  public List<Child> list(String folder) {
    Path path = locate(folder).filter(Files::isDirectory).orElse(null);
    if (path == null) {
      return List.of();
    }
    List<Child> children = new ArrayList<>();
    try (Stream<Path> paths = Files.list(path)) {
      for (Path child : paths.sorted().toList()) {
        try {
          BasicFileAttributes found = Files.readAttributes(child, BasicFileAttributes.class);
          children.add(
              new Child(
                  child.getFileName().toString(),
                  found.isDirectory(),
                  found.size(),
                  found.lastModifiedTime().toInstant(),
                  found.lastModifiedTime() + " " + found.fileKey()));
        } catch (NoSuchFileException _) {
          // A writer's draft, which has been renamed since it was listed.
        }
      }
    } catch (IOException e) {
      throw InputFile.unreadable(folder, e);
    }
    return children;
  }

  private Optional<Path> locate(String location) {
    try {
      return Optional.of(finder.locate(SCHEME.matcher(location).replaceFirst("")));
    } catch (SheafException e) {
      if (e.code() == ErrorCode.NOT_FOUND) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
