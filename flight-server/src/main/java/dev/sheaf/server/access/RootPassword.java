package dev.sheaf.server.access;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Rights;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The password of `root`, as a node's folder has it. One that the node made is kept in a file for
/// its owner to read; of one that a person chose, only a slow hash is kept.
public final class RootPassword {
  public static final String USER = Rights.ROOT_NAME;

  private static final String GENERATED_FILE = "root.password";
  private static final String HASH_FILE = "root.password-hash";

  private static final String RESET_FILE = "root.reset";

  private final AccessFolder folder;
  private final Verifier first;

  private RootPassword(AccessFolder folder, Verifier first) {
    this.folder = folder;
    this.first = first;
  }

  /// Reads the folder's password, or sets it if there is none yet.
  ///
  /// @param chosen the password to set, or null to make one
  public static RootPassword open(AccessFolder folder, @Nullable String chosen) {
    Optional<String> stored = folder.read(HASH_FILE);
    if (stored.isPresent()) {
      return new RootPassword(folder, verifier(stored.get(), folder, HASH_FILE));
    }
    Optional<String> generated = generated(folder);
    if (generated.isPresent()) {
      return new RootPassword(folder, Verifier.ofKnown(generated.get()));
    }
    if (chosen != null) {
      folder.write(HASH_FILE, Verifier.hash(chosen) + "\n");
      return new RootPassword(folder, Verifier.ofKnown(chosen));
    }
    String password = Secrets.randomText();
    folder.write(GENERATED_FILE, password + "\n");
    return new RootPassword(folder, Verifier.ofKnown(password));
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

  /// Leaves a new password in the folder, for its node to [#takeReset].
  ///
  /// @param chosen null to make one
  public static void reset(AccessFolder folder, @Nullable String chosen) {
    String password = chosen == null ? Secrets.randomText() : chosen;
    String hash = Verifier.hash(password) + "\n";
    folder.write(RESET_FILE, hash);
    folder.write(HASH_FILE, hash);
    if (chosen == null) {
      folder.write(GENERATED_FILE, password + "\n");
    } else {
      folder.delete(GENERATED_FILE);
    }
  }

  /// Checks the password that root has until the catalog has one.
  public Verifier first() {
    return first;
  }

  /// Hands the hash that [#reset] has left, if any, to something that makes it durable.
  public void takeReset(Consumer<String> keeper) {
    if (Files.exists(folder.file(RESET_FILE))) {
      synchronized (this) {
        folder
            .read(RESET_FILE)
            .ifPresent(
                hash -> {
                  var _ = verifier(hash, folder, RESET_FILE);
                  keeper.accept(hash.strip());
                  folder.delete(RESET_FILE);
                });
      }
    }
  }

  /// Makes the files say what the catalog does, so that no command tries a password that has gone.
  ///
  /// @param latest gives the catalog's hash, which is empty if it has none
  public synchronized void follow(Supplier<String> latest) {
    String hash = latest.get();
    if (hash.isEmpty()
        || Files.exists(folder.file(RESET_FILE))
        || folder.read(HASH_FILE).map(String::strip).equals(Optional.of(hash))) {
      return;
    }
    folder.write(HASH_FILE, hash + "\n");
    if (generated(folder).filter(Verifier.ofHash(hash).orElseThrow()::accepts).isEmpty()) {
      folder.delete(GENERATED_FILE);
    }
  }

  private static Verifier verifier(String hash, AccessFolder folder, String file) {
    return Verifier.ofHash(hash.strip()).orElseThrow(() -> damaged(folder, file));
  }

  private static SheafException damaged(AccessFolder folder, String name) {
    return new SheafException(
        ErrorCode.CORRUPT_DATA,
        folder.file(name) + " is damaged; bin/sheaf reset-password sets a new password");
  }
}
