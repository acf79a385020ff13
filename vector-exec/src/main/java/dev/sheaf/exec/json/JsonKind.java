package dev.sheaf.exec.json;

/// The ordinals are stored, in a value's first byte.
public enum JsonKind {
  NULL,
  FALSE,
  TRUE,
  NUMBER,
  STRING,
  ARRAY,
  OBJECT;

  public boolean isContainer() {
    return this == ARRAY || this == OBJECT;
  }
}
