package dev.sheaf.server.access;

import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Checks guesses of one password. Only the first right one is slow.
public final class Verifier {
  private final HashFunction fingerprint = Hashing.hmacSha256(Secrets.randomBytes());
  private final PasswordHash hash;

  /// Of the right password, once that has been seen.
  private volatile @Nullable HashCode known;

  private Verifier(PasswordHash hash) {
    this.hash = hash;
  }

  /// What is stored of a password. Making it is slow.
  public static String hash(String password) {
    return PasswordHash.of(password).text();
  }

  /// Nothing if the text of the hash is damaged.
  public static Optional<Verifier> ofHash(String text) {
    return PasswordHash.parse(text).map(Verifier::new);
  }

  /// One that accepts no password, and takes as long to say so as any other.
  public static Verifier ofNobody() {
    return new Verifier(PasswordHash.ofNothing());
  }

  static Verifier ofKnown(String password) {
    Verifier verifier = ofNobody();
    verifier.known = verifier.fingerprintOf(password);
    return verifier;
  }

  /// Whether [#recognises] has the last word.
  public boolean knowsPassword() {
    return known != null;
  }

  /// Whether it is the password, if that has been seen before. This is quick.
  public boolean recognises(String password) {
    // HashCode compares in constant time.
    return fingerprintOf(password).equals(known);
  }

  /// A wrong password always takes the whole time, so that the time tells nothing.
  public boolean accepts(String password) {
    if (recognises(password)) {
      return true;
    }
    // PBKDF2 pads its key with zeros, so a NUL at the end would match too.
    boolean matches = hash.matches(password) && password.indexOf(0) < 0;
    if (matches) {
      known = fingerprintOf(password);
    }
    return matches;
  }

  private HashCode fingerprintOf(String password) {
    return fingerprint.hashString(password, StandardCharsets.UTF_8);
  }
}
