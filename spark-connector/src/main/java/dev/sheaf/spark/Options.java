package dev.sheaf.spark;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/**
 * The options of a catalog, a read or a write.
 *
 * @param partitions the most that a read has, or null to follow the cluster's size
 */
record Options(
    Server server,
    String user,
    String password,
    @Nullable Integer partitions,
    String label,
    boolean partialUpdate) {
  private static final String PASSWORD_VARIABLE = "SHEAF_PASSWORD";

  static Options of(CaseInsensitiveStringMap given) {
    String password = given.getOrDefault("password", System.getenv(PASSWORD_VARIABLE));
    if (password == null) {
      throw new IllegalArgumentException(
          "Set the option password, or " + PASSWORD_VARIABLE + " on the driver");
    }
    Server server =
        new Server(
            URI.create(given.getOrDefault("url", "grpc://127.0.0.1:9408")),
            certificate(given.get("certificate")));
    return new Options(server, given.getOrDefault("user", "root"), password, null, "", false)
        .with(given);
  }

  /** With those that one read or write may set for itself. */
  Options with(CaseInsensitiveStringMap own) {
    return new Options(
        server,
        user,
        password,
        own.containsKey("partitions") ? Integer.valueOf(own.getInt("partitions", 0)) : partitions,
        own.getOrDefault("label", label),
        own.getBoolean("partial_update", partialUpdate));
  }

  @Override
  public String toString() {
    return user + " at " + server.url();
  }

  /** It is read on the driver, so that executors need no copy of the file. */
  private static @Nullable String certificate(@Nullable String file) {
    try {
      return file == null ? null : Files.readString(Path.of(file));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read the certificate " + file, e);
    }
  }
}
