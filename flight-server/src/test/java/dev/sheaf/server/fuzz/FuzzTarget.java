package dev.sheaf.server.fuzz;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/// Something that takes bytes from outside, and must either accept them or refuse them clearly.
public interface FuzzTarget extends AutoCloseable {
  /// Inputs that it accepts, for a fuzzer to start from.
  List<byte[]> seeds() throws IOException;

  /// Throws only if it has found a fault.
  ///
  /// @return whether the input was accepted
  boolean accepts(byte[] input) throws IOException;

  @Override
  default void close() {}

  static FuzzTarget named(String name, Path folder) throws IOException {
    return switch (name) {
      case "sql" -> new SqlTarget(folder);
      case "segment" -> new SegmentTarget(folder);
      case "log" -> new LogTarget();
      default -> throw new IllegalArgumentException("The targets are sql, segment and log");
    };
  }
}
