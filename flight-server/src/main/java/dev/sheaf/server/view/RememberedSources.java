package dev.sheaf.server.view;

import dev.sheaf.exec.pipeline.Profile;
import dev.sheaf.exec.pipeline.Source;
import dev.sheaf.exec.scan.ColumnFilter;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.vector.Workspace;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.SourceTable;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;

/// An external catalog as a materialized view remembers it. Its tables can be bound, but not read.
record RememberedSources(List<Materialization.Source> sources) implements ExternalCatalog {
  @Override
  public List<String> databaseNames() {
    return sources.stream().map(source -> source.name().database()).distinct().toList();
  }

  @Override
  public List<String> tableNames(String database) {
    return in(database).map(source -> source.name().relation()).toList();
  }

  @Override
  public Optional<SourceTable> table(String database, String name, Moment moment) {
    return in(database)
        .filter(source -> source.name().relation().equals(name))
        .findFirst()
        .map(source -> new Outline(source.fields()));
  }

  private Stream<Materialization.Source> in(String database) {
    return sources.stream().filter(source -> source.name().database().equals(database));
  }

  private record Outline(List<Field> fields) implements SourceTable {
    @Override
    public String description() {
      return "an external table";
    }

    @Override
    public long rows() {
      return 0;
    }

    @Override
    public OptionalLong snapshot() {
      return OptionalLong.of(0);
    }

    @Override
    public Source open(Demand demand, Workspace workspace, Profile profile) {
      throw new IllegalStateException("A refresh reads the source itself");
    }

    @Override
    public List<String> explain(List<Integer> columns, List<ColumnFilter> filters, long limit) {
      return List.of();
    }
  }
}
