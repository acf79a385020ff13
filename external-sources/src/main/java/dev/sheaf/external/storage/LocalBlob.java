package dev.sheaf.external.storage;

import dev.sheaf.external.file.InputFile;

/// A file on the disk, or in memory.
public record LocalBlob(InputFile asFile, Object version) implements Blob {
  @Override
  public String name() {
    return asFile.name();
  }

  @Override
  public long size() {
    return asFile.size();
  }
}
