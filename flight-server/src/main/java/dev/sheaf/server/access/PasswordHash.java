package dev.sheaf.server.access;

import com.google.common.base.Splitter;
import java.nio.charset.StandardCharsets;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import java.util.zip.CRC32C;
import javax.crypto.SecretKeyFactory;
import javax.crypto.spec.PBEKeySpec;

/// A salted PBKDF2 hash of a password. Its text is `pbkdf2-sha256:ROUNDS:SALT:HASH:CRC32C`.
record PasswordHash(int rounds, byte[] salt, byte[] hash) {
  private static final String SCHEME = "pbkdf2-sha256";
  private static final int ROUNDS = 600_000;
  private static final int HASH_BITS = 256;
  private static final HexFormat HEX = HexFormat.of();

  static PasswordHash of(String password) {
    byte[] salt = Secrets.randomBytes();
    return new PasswordHash(ROUNDS, salt, derive(password, salt, ROUNDS));
  }

  /// One that no password has.
  static PasswordHash ofNothing() {
    return new PasswordHash(ROUNDS, Secrets.randomBytes(), new byte[0]);
  }

  /// Nothing if the text is damaged, or of another scheme.
  static Optional<PasswordHash> parse(String text) {
    List<String> parts = Splitter.on(':').splitToList(text);
    if (parts.size() != 5
        || !parts.getFirst().equals(SCHEME)
        || !text.equals(withChecksum(text.substring(0, text.lastIndexOf(':'))))) {
      return Optional.empty();
    }
    return Optional.of(
        new PasswordHash(
            Integer.parseInt(parts.get(1)),
            HEX.parseHex(parts.get(2)),
            HEX.parseHex(parts.get(3))));
  }

  /// A key, as slowly made as a hash.
  static byte[] stretch(String secret, byte[] salt) {
    return derive(secret, salt, ROUNDS);
  }

  boolean matches(String password) {
    return MessageDigest.isEqual(hash, derive(password, salt, rounds));
  }

  String text() {
    return withChecksum(
        SCHEME + ":" + rounds + ":" + HEX.formatHex(salt) + ":" + HEX.formatHex(hash));
  }

  private static String withChecksum(String text) {
    CRC32C checksum = new CRC32C();
    checksum.update(text.getBytes(StandardCharsets.UTF_8));
    return text + ":" + HEX.toHexDigits((int) checksum.getValue());
  }

  private static byte[] derive(String password, byte[] salt, int rounds) {
    try {
      return SecretKeyFactory.getInstance("PBKDF2WithHmacSHA256")
          .generateSecret(new PBEKeySpec(password.toCharArray(), salt, rounds, HASH_BITS))
          .getEncoded();
    } catch (GeneralSecurityException e) {
      throw new IllegalStateException(e);
    }
  }
}
