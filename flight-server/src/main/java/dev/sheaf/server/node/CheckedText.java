package dev.sheaf.server.node;

import com.google.common.base.Splitter;
import com.google.common.hash.Hashing;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.server.log.Durable;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// A small text file that starts with what it is and its format version, and ends with its
/// checksum.
record CheckedText(String kind) {
  private static final String VERSION = "1";

  void write(Path file, List<String> lines) throws IOException {
    String body = kind + ", format " + VERSION + "\n" + String.join("\n", lines) + "\n";
    String text = body + "crc32c " + checksum(body) + "\n";
    Durable.write(file, out -> out.write(text.getBytes(StandardCharsets.ISO_8859_1)));
  }

  List<String> read(Path file) throws IOException {
    Matcher parts =
        Pattern.compile("(?s)(" + kind + ", format (\\d+)\n(.*)\n)crc32c (\\S+)\n")
            .matcher(Files.readString(file, StandardCharsets.ISO_8859_1));
    if (!parts.matches() || !checksum(parts.group(1)).equals(parts.group(4))) {
      throw new SheafException(ErrorCode.CORRUPT_DATA, file + " is damaged");
    }
    if (!parts.group(2).equals(VERSION)) {
      throw new SheafException(
          ErrorCode.CORRUPT_DATA,
          "%s has format version %s, and this Sheaf reads only %s; open it with the newer release that wrote it"
              .formatted(file, parts.group(2), VERSION));
    }
    return Splitter.on('\n').splitToList(parts.group(3));
  }

  private static String checksum(String text) {
    return Hashing.crc32c().hashString(text, StandardCharsets.ISO_8859_1).toString();
  }
}
