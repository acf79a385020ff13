package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.syntax.Name;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/// The names of a plan's columns, in order.
record Scope(List<Entry> entries) {
  static final Scope EMPTY = new Scope(List.of());

  /// A column, whose `qualifier` is its database and table, its table's alias, or empty.
  record Entry(List<String> qualifier, String name, DataType type) {
    /// Whether `written` is the end of the column's full qualifier.
    boolean isWithin(List<Name> written) {
      boolean hasCatalog = written.size() == 3 && CatalogNames.isOwnCatalog(written.getFirst());
      int parts = hasCatalog ? 2 : written.size();
      for (int back = 1; back <= parts; back++) {
        if (back > qualifier.size()
            || !written.get(written.size() - back).is(qualifier.get(qualifier.size() - back))) {
          return false;
        }
      }
      return true;
    }
  }

  static Scope of(List<String> qualifier, List<Field> fields) {
    return new Scope(
        fields.stream().map(field -> new Entry(qualifier, field.name(), field.type())).toList());
  }

  int size() {
    return entries.size();
  }

  Column column(int position) {
    return new Column(position, entries.get(position).type());
  }

  List<String> names() {
    return entries.stream().map(Entry::name).toList();
  }

  /// Whether a value is NULL is not tracked, so every field may be.
  List<Field> fields() {
    return entries.stream().map(entry -> new Field(entry.name(), entry.type(), true)).toList();
  }

  Optional<Column> find(List<Name> reference) {
    Name name = reference.getLast();
    Column found = null;
    for (int position = 0; position < entries.size(); position++) {
      Entry entry = entries.get(position);
      if (name.is(entry.name()) && entry.isWithin(CatalogNames.qualifier(reference))) {
        if (found != null) {
          throw ambiguous(name);
        }
        found = column(position);
      }
    }
    return Optional.ofNullable(found);
  }

  static SheafException ambiguous(Name name) {
    return name.location()
        .error(
            ErrorCode.INVALID_STATEMENT,
            "Several columns are named %s; give them different aliases",
            name.text());
  }

  static SheafException unknown(List<Name> reference, List<String> known) {
    Name name = reference.getLast();
    String advice = Names.suggest(name.text(), known);
    if (name.asString() != null && reference.size() == 1) {
      advice = "; a string takes single quotes" + advice.replace(";", ", or");
    }
    return reference
        .getFirst()
        .location()
        .error(ErrorCode.NOT_FOUND, "There is no column %s%s", join(reference), advice);
  }

  static String join(List<Name> reference) {
    return reference.stream().map(Name::text).collect(Collectors.joining("."));
  }
}
