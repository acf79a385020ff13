package dev.sheaf.server.access;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RootPasswordTest {
  @TempDir Path data;

  @Test
  void aGeneratedPasswordIsForItsOwnerOnlyAndLasts() throws IOException {
    AccessFolder folder = new AccessFolder(data);
    RootPassword.open(folder, null);
    String password = RootPassword.generated(folder).orElseThrow();

    assertThat(Files.getPosixFilePermissions(RootPassword.generatedFile(folder)))
        .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    RootPassword reopened = RootPassword.open(folder, "too late");
    assertThat(reopened.first().accepts(password)).isTrue();

    assertThat(reopened.first().accepts("too late")).isFalse();
    assertThat(reopened.first().accepts("")).isFalse();
  }

  @Test
  void aChosenPasswordIsKeptOnlyAsAHash() {
    AccessFolder folder = new AccessFolder(data);
    RootPassword.open(folder, "sésame");

    assertThat(RootPassword.generated(folder)).isEmpty();
    String stored = folder.read("root.password-hash").orElseThrow();
    assertThat(stored).startsWith("pbkdf2-sha256:600000:").doesNotContain("same");
    RootPassword reopened = RootPassword.open(folder, "another");
    assertThat(reopened.first().accepts("another")).isFalse();
    assertThat(reopened.first().accepts("sésame\0")).isFalse();
    assertThat(reopened.first().accepts("sésame")).isTrue();
    assertThat(reopened.first().accepts("sesame")).isFalse();

    folder.write("root.password-hash", stored.replace("600000", "1"));
    assertThatThrownBy(() -> RootPassword.open(folder, null))
        .hasMessageContaining("root.password-hash is damaged");
  }

  @Test
  void anEmptiedFileDoesNotMakeAnEmptyPassword() {
    AccessFolder folder = new AccessFolder(data);
    folder.write("root.password", "\n");
    assertThatThrownBy(() -> RootPassword.open(folder, null)).hasMessageContaining("is damaged");
  }
}
