package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.syntax.Name;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/// The names of a plan's columns. A column may have several, or none.
///
/// @param entries in the order in which `*` lists them
/// @param types of all the plan's columns
record Scope(List<Entry> entries, List<DataType> types) {
  static final Scope EMPTY = new Scope(List.of(), List.of());

  enum Visibility {
    ALWAYS,
    /// Only with a qualifier, as are the two columns that USING has merged.
    QUALIFIED,
    /// By name, but not by `*`.
    UNLISTED
  }

  /// A name, whose `qualifier` is its database and table, its table's alias, or empty.
  record Entry(List<String> qualifier, String name, Column column, Visibility visibility) {
    Entry(List<String> qualifier, String name, Column column) {
      this(qualifier, name, column, Visibility.ALWAYS);
    }

    /// Whether `written` is the end of the column's full qualifier.
    boolean isWithin(List<Name> written) {
      boolean hasCatalog =
          written.size() == 3
              && qualifier.size() < 3
              && CatalogNames.isOwnCatalog(written.getFirst());
      int parts = hasCatalog ? 2 : written.size();
      for (int back = 1; back <= parts; back++) {
        if (back > qualifier.size()
            || !written.get(written.size() - back).is(qualifier.get(qualifier.size() - back))) {
          return false;
        }
      }
      return parts > 0 || visibility != Visibility.QUALIFIED;
    }

    Entry movedBy(int offset) {
      return new Entry(
          qualifier, name, new Column(column.index() + offset, column.type()), visibility);
    }
  }

  static Scope of(List<String> qualifier, List<Field> fields) {
    List<Entry> entries = new ArrayList<>(fields.size());
    List<DataType> types = new ArrayList<>(fields.size());
    for (Field field : fields) {
      entries.add(new Entry(qualifier, field.name(), new Column(types.size(), field.type())));
      types.add(field.type());
    }
    return new Scope(entries, types);
  }

  /// The scope of a plan with these columns and then those of `next`.
  Scope followedBy(Scope next) {
    List<Entry> allEntries = new ArrayList<>(entries);
    next.entries.forEach(entry -> allEntries.add(entry.movedBy(size())));
    List<DataType> allTypes = new ArrayList<>(types);
    allTypes.addAll(next.types);
    return new Scope(allEntries, allTypes);
  }

  /// The same columns as those of a table named `alias`, with new `names` if any are given.
  Scope renamed(Name alias, List<Name> names) {
    List<Entry> listed = listed(List.of());
    if (!names.isEmpty() && names.size() != listed.size()) {
      throw alias
          .location()
          .error(
              ErrorCode.INVALID_STATEMENT,
              "%s has %d columns, but is given %d names",
              alias.text(),
              listed.size(),
              names.size());
    }
    List<String> qualifier = List.of(alias.text());
    List<Entry> renamed = new ArrayList<>();
    for (Entry entry : listed) {
      String name = names.isEmpty() ? entry.name() : names.get(renamed.size()).text();
      renamed.add(new Entry(qualifier, name, entry.column()));
    }
    return new Scope(renamed, types);
  }

  int size() {
    return types.size();
  }

  Column column(int position) {
    return new Column(position, types.get(position));
  }

  /// What `*` stands for, or with a qualifier `t.*`.
  List<Entry> listed(List<Name> qualifier) {
    List<Entry> listed = new ArrayList<>(entries.size());
    for (Entry entry : entries) {
      if (entry.visibility() != Visibility.UNLISTED && entry.isWithin(qualifier)) {
        listed.add(entry);
      }
    }
    return listed;
  }

  String nameOf(Column column) {
    return entries.stream()
        .filter(entry -> entry.column().equals(column))
        .findFirst()
        .orElseThrow()
        .name();
  }

  List<String> names() {
    return entries.stream().map(Entry::name).toList();
  }

  /// Those of a query's result, which has one name for each column. Any of them may hold NULL.
  List<Field> fields() {
    return entries.stream()
        .map(entry -> new Field(entry.name(), entry.column().type(), true))
        .toList();
  }

  Optional<Column> find(List<Name> reference) {
    return entry(reference).map(Entry::column);
  }

  Optional<Entry> entry(List<Name> reference) {
    Name name = reference.getLast();
    List<Name> qualifier = CatalogNames.qualifier(reference);
    Entry found = null;
    for (Entry entry : entries) {
      if (entry.isWithin(qualifier) && name.is(entry.name())) {
        if (found != null && !found.column().equals(entry.column())) {
          throw found.qualifier().equals(entry.qualifier())
              ? ambiguous(name)
              : name.location()
                  .error(
                      ErrorCode.INVALID_STATEMENT,
                      "Several tables have a column %s; put the table's name before it",
                      name.text());
        }
        found = entry;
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
    String advice =
        reference.size() > 1 && known.stream().anyMatch(name::is)
            ? "; check the name before it, and remember that an alias hides a table's own name"
            : Names.suggest(name.text(), known);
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
