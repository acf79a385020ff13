package dev.sheaf.exec.type;

/// A named column of a result, a file or an upload.
public record Field(String name, DataType type, boolean nullable) {}
