package dev.sheaf.server.access;

import java.security.SecureRandom;
import java.util.HexFormat;

/// Values that cannot be guessed.
public final class Secrets {
  private static final SecureRandom RANDOM = new SecureRandom();

  private Secrets() {}

  public static byte[] randomBytes() {
    byte[] bytes = new byte[16];
    RANDOM.nextBytes(bytes);
    return bytes;
  }

  /// Needs no escaping in a URL, a header or a shell.
  public static String randomText() {
    return HexFormat.of().formatHex(randomBytes());
  }
}
