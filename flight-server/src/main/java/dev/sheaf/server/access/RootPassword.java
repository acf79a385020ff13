package dev.sheaf.server.access;

import static java.util.Objects.requireNonNull;

import com.google.common.hash.HashCode;
import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The password of `root`. One that the node made is kept in a file for its owner to read; of one
/// that a person chose, only a slow hash is kept.
public final class RootPassword {
  public static final String USER = "root";

  private static final String GENERATED_FILE = "root.password";
  private static final String HASH_FILE = "root.password-hash";

  private final HashFunction fingerprint = Hashing.hmacSha256(Secrets.randomBytes());
  private final @Nullable PasswordHash hash;

  /// Of the right password once it has been seen, so that only the first login is slow.
  private volatile @Nullable HashCode known;

  private RootPassword(@Nullable PasswordHash hash, @Nullable String password) {
    this.hash = hash;
    this.known = password == null ? null : fingerprint.hashString(password, StandardCharsets.UTF_8);
  }

  /// Reads the folder's password, or sets it if there is none yet.
  ///
  /// @param chosen the password to set, or null to make one
  public static RootPassword open(AccessFolder folder, @Nullable String chosen) {
    Optional<String> stored = folder.read(HASH_FILE);
    if (stored.isPresent()) {
      return new RootPassword(
          PasswordHash.parse(stored.get().strip()).orElseThrow(() -> damaged(folder, HASH_FILE)),
          null);
    }
    Optional<String> generated = generated(folder);
    if (generated.isPresent()) {
      return new RootPassword(null, generated.get());
    }
    if (chosen != null) {
      folder.write(HASH_FILE, PasswordHash.of(chosen).text() + "\n");
      return new RootPassword(null, chosen);
    }
    String password = Secrets.randomText();
    folder.write(GENERATED_FILE, password + "\n");
    return new RootPassword(null, password);
  }

  /// The password that the node made, if it did.
  public static Optional<String> generated(AccessFolder folder) {
    Optional<String> password = folder.read(GENERATED_FILE).map(String::strip);
    if (password.filter(String::isEmpty).isPresent()) {
      throw damaged(folder, GENERATED_FILE);
    }
    return password;
  }

  /// By name, the files that give another node the same password.
  public static Map<String, String> files(AccessFolder folder) {
    Map<String, String> files = new HashMap<>();
    List.of(GENERATED_FILE, HASH_FILE)
        .forEach(name -> folder.read(name).ifPresent(text -> files.put(name, text)));
    return files;
  }

  /// Takes over another node's [#files].
  public static void adopt(AccessFolder folder, Map<String, String> files) {
    for (String name : List.of(GENERATED_FILE, HASH_FILE)) {
      Optional.ofNullable(files.get(name))
          .ifPresentOrElse(text -> folder.write(name, text), () -> folder.delete(name));
    }
  }

  public static Path generatedFile(AccessFolder folder) {
    return folder.file(GENERATED_FILE);
  }

  /// For `USER:PASSWORD` in Base64.
  public boolean acceptsBasic(String encoded) {
    try {
      String credentials = new String(Base64.getDecoder().decode(encoded), StandardCharsets.UTF_8);
      int colon = credentials.indexOf(':');
      return colon >= 0
          && accepts(credentials.substring(0, colon), credentials.substring(colon + 1));
    } catch (IllegalArgumentException _) {
      return false;
    }
  }

  public boolean accepts(String user, String password) {
    // HashCode compares in constant time.
    HashCode offered = fingerprint.hashString(password, StandardCharsets.UTF_8);
    if (known == null) {
      learn(password, offered);
    }
    return offered.equals(known) && user.equals(USER);
  }

  /// One at a time, so that wrong passwords cannot take every core.
  private synchronized void learn(String password, HashCode offered) {
    // PBKDF2 pads its key with zeros, so a NUL at the end would match too.
    if (known == null && password.indexOf(0) < 0 && requireNonNull(hash).matches(password)) {
      known = offered;
    }
  }

  private static SheafException damaged(AccessFolder folder, String name) {
    return new SheafException(
        ErrorCode.CORRUPT_DATA,
        folder.file(name) + " is damaged; delete it, and the next start sets a new password");
  }
}
