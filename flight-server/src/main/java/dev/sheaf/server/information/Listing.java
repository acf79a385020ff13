package dev.sheaf.server.information;

import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.server.catalog.TableState;
import java.util.List;
import java.util.function.Supplier;

/// Anything that a query can name in FROM, as a list of a database's contents shows it.
public sealed interface Listing {
  default String catalog() {
    return CatalogView.NAME;
  }

  String database();

  String name();

  List<Field> fields();

  record OfTable(TableState state) implements Listing {
    @Override
    public String database() {
      return state.table().database();
    }

    @Override
    public String name() {
      return definition().name();
    }

    @Override
    public List<Field> fields() {
      return definition().fields();
    }

    TableDefinition definition() {
      return state.table().definition();
    }
  }

  record OfView(View view) implements Listing {
    @Override
    public String database() {
      return view.database();
    }

    @Override
    public String name() {
      return view.name();
    }

    @Override
    public List<Field> fields() {
      return view.fields();
    }
  }

  /// Its source is asked for its columns only if they are wanted.
  record OfExternal(Securable table, Supplier<List<Field>> columns) implements Listing {
    @Override
    public String catalog() {
      return table.catalog();
    }

    @Override
    public String database() {
      return table.database();
    }

    @Override
    public String name() {
      return table.relation();
    }

    @Override
    public List<Field> fields() {
      return columns.get();
    }
  }

  record OfSystem(String name, List<Field> fields) implements Listing {
    @Override
    public String database() {
      return CatalogView.INFORMATION_SCHEMA;
    }
  }
}
