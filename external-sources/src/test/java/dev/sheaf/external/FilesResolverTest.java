package dev.sheaf.external;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.external.file.FileFinder;
import dev.sheaf.external.file.FileTable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilesResolverTest {
  @TempDir Path folder;

  @Test
  void readsThePathInTheFormatThatIsNamed() throws IOException {
    Files.writeString(folder.resolve("a.json"), "n\n1\n");

    assertThat(Tables.lines(resolve("path", "file://" + folder + "/a.*", "format", "CSV")))
        .containsExactly("1");
    assertThatThrownBy(() -> resolve("path", "a.json")).hasMessageContaining("does not read .json");
    assertThatThrownBy(() -> resolve("path", "a.json", "format", "orc"))
        .hasMessageContaining("'csv' or 'parquet', not 'orc'");
  }

  @Test
  void keepsNamedColumnsAsWritten() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "day,price\n03/04/2026,1.5\n04/04/2026,1.50\n");

    assertThat(Tables.lines(resolve("path", "a.csv", "csv.text_columns", "Day, price")))
        .containsExactly("03/04/2026|1.5", "04/04/2026|1.50");
    assertThatThrownBy(() -> resolve("path", "a.csv", "csv.text_columns", "day,prise"))
        .hasMessageContaining("names 'prise', which is not a CSV column");
  }

  @Test
  void refusesWhatItWouldOtherwiseIgnore() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "n\n1\n");
    Files.writeString(folder.resolve("b"), "PAR1");

    assertThatThrownBy(() -> resolve("path", "a.csv", "csv.skip_header", "2"))
        .hasMessageContaining("no property 'csv.skip_header'");
    assertThatThrownBy(() -> resolve("path", "*")).hasMessageContaining("b: the file is PARQUET");
  }

  @Test
  void readsNothingWithoutAFolder() {
    assertThatThrownBy(() -> new FilesResolver(null).resolve(Map.of("path", "a.csv")))
        .hasFieldOrPropertyWithValue("code", ErrorCode.PERMISSION_DENIED)
        .hasMessageContaining("--files");
  }

  private FileTable resolve(String... keysAndValues) {
    Map<String, String> properties = new HashMap<>();
    for (int i = 0; i < keysAndValues.length; i += 2) {
      properties.put(keysAndValues[i], keysAndValues[i + 1]);
    }
    return new FilesResolver(FileFinder.within(folder)).resolve(properties);
  }
}
