package dev.sheaf.server.flight;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.server.access.Shelf;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class ShelfTest {
  @Test
  void theUserWithTheMostGivesUpTheirLongestIdle() {
    List<String> gone = new ArrayList<>();
    Shelf<String> shelf = new Shelf<>(new FakeClock(), Duration.ofDays(1), 3, gone::add);
    shelf.put("modest", 1, "modest", 1);
    shelf.put("a", 2, "a", 1);
    shelf.put("b", 2, "b", 1);
    assertThat(shelf.get("a")).isEqualTo("a");
    shelf.put("c", 2, "c", 1);
    shelf.put("d", 2, "d", 1);
    assertThat(gone).containsExactly("b", "a");
    assertThat(shelf.get("modest")).isEqualTo("modest");
  }
}
