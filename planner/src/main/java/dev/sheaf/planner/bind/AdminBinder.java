package dev.sheaf.planner.bind;

import com.google.common.collect.Lists;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.AccessChange;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Statement;
import java.util.ArrayList;
import java.util.List;

/// Binds the statements about rights and backups.
record AdminBinder(CatalogNames names, ExternalNames externalNames, Rights rights) {
  BoundStatement bind(Statement.Grant grant) {
    Securable on =
        externalNames
            .securable(grant.level(), grant.name())
            .orElseGet(() -> names.securable(grant.level(), grant.name()));
    if (on.isExternal() && grant.privileges().stream().anyMatch(Privilege::isOfSystem)) {
      throw new SheafException(ErrorCode.INVALID_STATEMENT, "FILE and ADMIN are granted ON SYSTEM");
    }
    List<String> known =
        grant.columns().isEmpty()
            ? List.of()
            : Lists.transform(fieldsOf(grant.name()), Field::name);
    List<String> columns = new ArrayList<>();
    for (Name column : grant.columns()) {
      columns.add(
          known.stream()
              .filter(column::is)
              .findFirst()
              .orElseThrow(() -> Scope.unknown(List.of(column), known)));
    }
    return new BoundStatement.Administer(
        new AccessChange.SetRights(grant.account(), grant.privileges(), on, columns, grant.adds()),
        false);
  }

  BoundStatement bind(Statement.SetPassword set) {
    String user = set.user().isEmpty() ? rights.userName() : set.user();
    if (Names.same(user, Rights.ROOT_NAME) && rights.userId() != Rights.ROOT_ID) {
      throw new SheafException(ErrorCode.PERMISSION_DENIED, "Only root sets root's password");
    }
    return new BoundStatement.SetPassword(user, set.password());
  }

  BoundStatement bind(Statement.SetQuota quota) {
    return new BoundStatement.Administer(
        new AccessChange.SetQuota(
            names.writableDatabase(quota.database()), quota.ofReplicas(), quota.most()),
        false);
  }

  BoundStatement bind(Statement.Backup backup) {
    return new BoundStatement.Backup(
        backup.level() == Statement.Level.DATABASE
            ? names.securable(backup.level(), backup.name())
            : Securable.of(names.table(backup.name())),
        backup.folder());
  }

  BoundStatement bind(Statement.Restore restore) {
    return new BoundStatement.Restore(
        asWritten(restore.level(), restore.name()),
        asWritten(
            restore.level(), restore.newName().isEmpty() ? restore.name() : restore.newName()),
        restore.folder(),
        restore.backup());
  }

  private Securable asWritten(Statement.Level level, List<Name> name) {
    return level == Statement.Level.DATABASE
        ? Securable.of(CatalogNames.checked(names.databasePart(name).text(), "database"))
        : Securable.of(
            CatalogNames.checked(names.databaseAsWritten(name), "database"),
            CatalogNames.checked(name.getLast().text(), "table"));
  }

  private List<Field> fieldsOf(List<Name> relation) {
    return externalNames.isExternal(relation)
        ? externalNames.table(relation, ExternalCatalog.Moment.PRESENT).table().fields()
        : names
            .findView(relation)
            .map(View::fields)
            .orElseGet(() -> names.table(relation).definition().fields());
  }
}
