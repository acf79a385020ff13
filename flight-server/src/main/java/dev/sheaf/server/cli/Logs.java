package dev.sheaf.server.cli;

import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.FileHandler;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import java.util.stream.Stream;

/// Where warnings go: to standard error until the process has a data folder, and then into that.
final class Logs {
  private static final int FILE_BYTES = 16 << 20;
  private static final int FILES = 4;

  private Logs() {}

  static void showWarnings() throws IOException {
    try (InputStream settings = Logs.class.getResourceAsStream("logging.properties")) {
      LogManager.getLogManager().readConfiguration(settings);
    }
  }

  static Path folder(Path dataFolder) {
    return dataFolder.resolve("diagnostics");
  }

  static void moveTo(Path dataFolder) {
    try {
      String folder = Files.createDirectories(folder(dataFolder)).toString();
      var handler =
          new FileHandler(folder.replace("%", "%%") + "/sheaf-%g.log", FILE_BYTES, FILES, true);
      handler.setFormatter(new SimpleFormatter());
      Logger root = Logger.getLogger("");
      Stream.of(root.getHandlers()).forEach(root::removeHandler);
      root.addHandler(handler);
    } catch (IOException e) {
      throw SheafException.from(e);
    }
  }
}
