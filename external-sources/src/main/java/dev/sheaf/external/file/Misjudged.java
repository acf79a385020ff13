package dev.sheaf.external.file;

import dev.sheaf.exec.error.SheafException;

/// The first rows were not like the rest. The files are to be opened again, without guessing.
public final class Misjudged extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Misjudged() {
    super(null, null, false, false);
  }

  public static boolean isCauseOf(SheafException failure) {
    return failure.getCause() instanceof Misjudged;
  }
}
