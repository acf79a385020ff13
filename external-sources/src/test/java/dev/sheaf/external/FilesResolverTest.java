package dev.sheaf.external;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.memory.MemoryBudget;
import dev.sheaf.exec.pipeline.Crew;
import dev.sheaf.external.file.FileFinder;
import dev.sheaf.external.scan.FileTable;
import dev.sheaf.external.scan.Tally;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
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
    assertThatThrownBy(() -> resolve("path", "a.json"))
        .hasMessageContaining("not the start of a JSON object");
    assertThatThrownBy(() -> resolve("path", "a.json", "format", "avro"))
        .hasMessageContaining("orc or arrow, not 'avro'");
  }

  @Test
  void keepsNamedColumnsAsWritten() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "day,price\n03/04/2026,1.5\n04/04/2026,1.50\n");

    assertThat(Tables.lines(resolve("path", "a.csv", "csv.text_columns", "Day, price")))
        .containsExactly("03/04/2026|1.5", "04/04/2026|1.50");
    assertThatThrownBy(() -> resolve("path", "a.csv", "csv.text_columns", "day,prise"))
        .hasMessageContaining("names 'prise', which is not a column");
  }

  @Test
  void refusesWhatItWouldOtherwiseIgnore() throws IOException {
    Files.writeString(folder.resolve("a.csv"), "n\n1\n");
    Files.writeString(folder.resolve("b"), "PAR1\0");

    assertThatThrownBy(() -> resolve("path", "a.csv", "csv.skip_headr", "2"))
        .hasMessageContaining("no option 'csv.skip_headr'");
    assertThatThrownBy(() -> resolve("path", "*")).hasMessageContaining("b: the file is Parquet");
  }

  @Test
  void readsNothingWithoutAFolder() {
    assertThatThrownBy(() -> resolver(null).resolve(Map.of("path", "a.csv")))
        .hasFieldOrPropertyWithValue("code", ErrorCode.PERMISSION_DENIED)
        .hasMessageContaining("--files");
  }

  private FileTable resolve(String... keysAndValues) {
    return resolver(FileFinder.within(folder)).resolve(Tables.pairs(keysAndValues));
  }

  private FilesResolver resolver(FileFinder finder) {
    return new FilesResolver(
        finder,
        new Buckets(folder),
        new MemoryBudget(64 << 20),
        Crew.ALONE,
        (_, _) -> new Tally(_ -> {}));
  }
}
