package dev.sheaf.server.cli;

import dev.sheaf.exec.error.SheafException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.FileHandler;
import java.util.logging.Level;
import java.util.logging.LogManager;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/// Where warnings go: to standard error until the process has a data folder, and then into that.
final class Logs {
  private static final int FILE_BYTES = 16 << 20;
  private static final int FILES = 4;

  private Logs() {}

  static void showWarnings() {
    System.setProperty(
        "java.util.logging.SimpleFormatter.format", "%1$tFT%1$tT.%1$tL%1$tz %4$s %3$s: %5$s%6$s%n");
    Logger.getLogger("").setLevel(Level.WARNING);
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
      LogManager.getLogManager().reset();
      Logger.getLogger("").setLevel(Level.WARNING);
      Logger.getLogger("").addHandler(handler);
    } catch (IOException e) {
      throw SheafException.from(e);
    }
  }
}
