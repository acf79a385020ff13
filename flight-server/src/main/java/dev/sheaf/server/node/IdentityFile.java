package dev.sheaf.server.node;

import com.google.common.hash.Hashing;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.log.Durable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The file that holds a node's id and the version of its folder's layout.
final class IdentityFile {
  private static final String VERSION = "1";
  private static final Pattern FORM =
      Pattern.compile("(Sheaf data folder, format (\\d+)\nnode (\\S+)\n)crc32c (\\S+)\n");

  private IdentityFile() {}

  static void write(Path file, UUID id) throws IOException {
    String body = "Sheaf data folder, format " + VERSION + "\nnode " + id + "\n";
    String text = body + "crc32c " + checksum(body) + "\n";
    Durable.write(file, out -> out.write(text.getBytes(StandardCharsets.ISO_8859_1)));
  }

  static UUID read(Path file) throws IOException {
    Matcher parts = FORM.matcher(Files.readString(file, StandardCharsets.ISO_8859_1));
    if (!parts.matches() || !checksum(parts.group(1)).equals(parts.group(4))) {
      throw new SheafException(ErrorCode.CORRUPT_DATA, file + " is damaged");
    }
    if (!parts.group(2).equals(VERSION)) {
      throw new SheafException(
          ErrorCode.CORRUPT_DATA,
          "%s has format version %s, and this Sheaf reads only %s"
              .formatted(file, parts.group(2), VERSION));
    }
    return UUID.fromString(parts.group(3));
  }

  private static String checksum(String text) {
    return Hashing.crc32c().hashString(text, StandardCharsets.ISO_8859_1).toString();
  }
}
