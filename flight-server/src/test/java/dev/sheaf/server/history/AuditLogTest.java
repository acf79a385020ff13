package dev.sheaf.server.history;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ContiguousSet;
import dev.sheaf.server.Folders;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.InstantSource;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuditLogTest {
  @TempDir Path folder;

  @Test
  void theOldestFilesGoAndATornLineHidesNoOther() throws IOException {
    try (AuditLog log = new AuditLog(folder, 8 << 20, InstantSource.system())) {
      for (int number = 0; number < 3000; number++) {
        log.begin("ann", "", Integer.toString(number), "é".repeat(5000)).end(null);
      }
    }
    List<Path> files = Folders.find(folder, "*.jsonl");
    assertThat(files).hasSize(2);
    Files.writeString(
        Collections.max(files), "\n{\"startMillis\":1,\"us", StandardOpenOption.APPEND);
    try (AuditLog log = new AuditLog(folder, 8 << 20, InstantSource.system())) {
      log.begin("ann", "", "3000", "cut in two: \ud83d").end(null);
      List<Integer> numbers = log.events().map(event -> Integer.valueOf(event.database())).toList();
      assertThat(numbers)
          .hasSizeBetween(500, 1100)
          .isEqualTo(ContiguousSet.closed(3001 - numbers.size(), 3000).asList());
    }
  }
}
