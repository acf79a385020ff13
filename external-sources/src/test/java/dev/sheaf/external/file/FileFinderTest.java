package dev.sheaf.external.file;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FileFinderTest {
  @TempDir Path root;
  private Path folder;

  @BeforeEach
  void createFiles() throws IOException {
    folder = root.resolve("files");
    Files.createDirectories(folder.resolve("2026/09"));
    Files.createDirectories(folder.resolve(".links"));
    for (String name : List.of("b.csv", "a.csv", "[a].csv", ".hidden.csv", "2026/09/c.csv")) {
      Files.createFile(folder.resolve(name));
    }
    Files.createFile(root.resolve("outside.csv"));
    Files.createSymbolicLink(folder.resolve(".links/out.csv"), root.resolve("outside.csv"));
    Files.createSymbolicLink(folder.resolve(".links/up"), root);
    Files.createSymbolicLink(folder.resolve(".links/in.txt"), folder.resolve("a.csv"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          a.csv          | a.csv
          *              | [a].csv a.csv b.csv
          {b,a}.cs?      | a.csv b.csv
          [a].csv        | [a].csv
          [ab].csv       | a.csv b.csv
          */*/*.csv      | 2026/09/c.csv
          **/?.csv       | 2026/09/c.csv a.csv b.csv
          2026/**        | 2026/09/c.csv
          2026/../b.csv  | b.csv
          .links/in.txt  | .links/in.txt
          """)
  void findsFilesInOrder(String pattern, String names) {
    List<Path> expected = Arrays.stream(names.split(" ")).map(this::real).toList();
    String absolute = folder + "/" + pattern;

    assertThat(FileFinder.within(folder).find(pattern)).map(InputFile::path).isEqualTo(expected);
    assertThat(FileFinder.within(folder).find(absolute)).map(InputFile::path).isEqualTo(expected);
    assertThat(FileFinder.anywhere().find(absolute)).map(InputFile::path).isEqualTo(expected);
  }

  /// Whether the file exists makes no difference to the answer.
  @ParameterizedTest
  @ValueSource(
      strings = {
        "../outside.csv",
        "../missing.csv",
        "../*.csv",
        "../files/a.csv",
        "2026/../../outside.csv",
        ".links/out.csv",
        ".links/*.csv",
        ".links/up/outside.csv",
        ".links/up/missing.csv",
        "ROOT/outside.csv",
        "ROOT/missing.csv",
        "ROOT/files/../outside.csv",
        "ROOT/files2/a.csv"
      })
  void staysInItsFolder(String pattern) {
    String path = pattern.replace("ROOT", root.toString());
    assertThatThrownBy(() -> FileFinder.within(folder).find(path))
        .hasFieldOrPropertyWithValue("code", ErrorCode.PERMISSION_DENIED)
        .hasMessageContaining("leads outside");
  }

  @ParameterizedTest
  @CsvSource({
    "missing.csv, No file matches missing.csv",
    "*.parquet, No file matches *.parquet",
    "a.csv/b, No file matches",
    "[a, is neither a path nor a glob",
    "*?*?*?*?*?*?*?x, more than 6 stars"
  })
  void saysWhyItFindsNothing(String pattern, String message) {
    assertThatThrownBy(() -> FileFinder.within(folder).find(pattern)).hasMessageContaining(message);
  }

  private Path real(String name) {
    return InputFile.of(folder.resolve(name)).path();
  }
}
