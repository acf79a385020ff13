package dev.sheaf.server.information;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.server.catalog.Coverage;
import dev.sheaf.server.view.BoundView;
import dev.sheaf.server.view.ViewContents;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/// SHOW MATERIALIZED VIEWS. Sizes are for those who may read a view, and its text and errors for
/// those who may change it.
final class ViewReport {
  private record Row(
      BoundView bound, Optional<ViewContents> contents, boolean mayRead, boolean mayAlter) {
    View view() {
      return bound.view();
    }

    long staleSlices(ViewContents found) {
      return found.slices().stream().filter(slice -> !found.isFresh(slice)).count();
    }

    String state() {
      return bound.shape().isEmpty()
          ? "INACTIVE"
          : !view().stored().sources().isEmpty()
              ? "UNKNOWN"
              : contents.filter(found -> staleSlices(found) == 0).isPresent() ? "FRESH" : "STALE";
    }

    @Nullable Long figure(ToLongFunction<ViewContents> measure) {
      return contents.filter(_ -> mayRead).map(measure::applyAsLong).orElse(null);
    }

    @Nullable String error() {
      return bound
          .failure()
          .map(SheafException::getMessage)
          .or(() -> contents.map(found -> found.coverage().error()))
          .filter(text -> mayAlter && !text.isEmpty())
          .orElse(null);
    }
  }

  private ViewReport() {}

  /// As SHOW has it.
  static SystemTable<?> of(String database) {
    return table(
        view -> Names.same(view.database(), database), "name", "database_name", "rows", "text");
  }

  static SystemTable<?> all() {
    return table(
        _ -> true, "table_name", "table_schema", "table_rows", "materialized_view_definition");
  }

  /// StarRocks has two names for each of these columns.
  private static SystemTable<?> table(
      Predicate<View> wanted, String name, String database, String rows, String text) {
    return new SystemTable<Row>(
            "materialized_views",
            here ->
                here.views()
                    .filter(View::isMaterialized)
                    .filter(wanted)
                    .map(view -> rowOf(view, here)))
        .text(name, row -> row.view().name())
        .text(database, row -> row.view().database())
        .text("refresh_type", row -> row.view().stored().refreshSql())
        .text("state", Row::state)
        .number("partitions", row -> row.figure(found -> found.slices().size()))
        .number(
            "stale_partitions",
            row -> row.view().stored().sources().isEmpty() ? row.figure(row::staleSlices) : null)
        .number(rows, row -> row.figure(found -> found.state().rows()))
        .number("bytes", row -> row.figure(found -> found.state().bytes()))
        .time(
            "last_refresh_finished_time",
            row ->
                row.contents
                    .map(ViewContents::coverage)
                    .filter(Coverage::wasRefreshed)
                    .map(Coverage::refreshedAt)
                    .orElse(null))
        .text("last_refresh_error_message", Row::error)
        .text(text, row -> row.mayAlter ? row.view().sql() : null);
  }

  private static Row rowOf(View view, Surroundings here) {
    BoundView bound =
        here.facts().views().find(here.whole(), view.database(), view.name()).orElseThrow();
    return new Row(
        bound,
        bound.stored().map(stored -> new ViewContents(stored, here.whole())),
        here.rights().holds(Privilege.SELECT, Securable.of(view)),
        here.rights().holds(Privilege.ALTER, Securable.of(view)));
  }
}
