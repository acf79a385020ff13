package dev.sheaf.planner.bind;

import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.Securable;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;

/// Holds a query to what its user may read.
final class ReadRights {
  private ReadRights() {}

  /// The rows of a table or a view, in which only the columns that may be read have names.
  static Relation of(
      Securable relation, Supplier<Relation> rows, List<Field> fields, Environment where) {
    Rights rights = where.rights();
    if (rights.holds(Privilege.SELECT, relation)) {
      return rows.get();
    }
    Predicate<String> mayRead = name -> rights.holds(Privilege.SELECT, relation.withColumn(name));
    if (fields.stream().map(Field::name).noneMatch(mayRead)) {
      rights.require(Privilege.SELECT, relation);
    }
    where.conceal();
    Relation all = rows.get();
    return new Relation(
        all.plan(),
        new Scope(
            all.scope().entries().stream().filter(entry -> mayRead.test(entry.name())).toList(),
            all.scope().types()));
  }
}
