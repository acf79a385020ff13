package dev.sheaf.server.statement;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.external.Connectors;
import dev.sheaf.planner.catalog.AccessChange;
import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.server.access.Verifier;
import dev.sheaf.server.backup.Backups;
import dev.sheaf.server.catalog.Account;
import dev.sheaf.server.catalog.Entry;
import dev.sheaf.server.write.Committer;

/// Carries out the statements about users, rights, running statements and backups.
public final class Administration {
  private final Committer committer;
  private final Processes processes;
  private final Backups backups;
  private final Connectors connectors;

  public Administration(
      Committer committer, Processes processes, Backups backups, Connectors connectors) {
    this.connectors = connectors;
    this.committer = committer;
    this.processes = processes;
    this.backups = backups;
  }

  void createUser(BoundStatement.CreateUser user) {
    change(
        new AccessChange.CreateUser(
            user.name(), Verifier.hash(user.password().text()), user.roles()),
        user.ifNotExists());
  }

  /// It ends the user's sessions, but for the one that sets it.
  void setPassword(BoundStatement.SetPassword set, Session session) {
    change(new AccessChange.SetPassword(set.user(), Verifier.hash(set.password().text())), false);
    committer.catalog().access().named(set.user()).map(Account::login).ifPresent(session::renew);
  }

  void change(AccessChange change, boolean isLenient) {
    boolean drops =
        change instanceof AccessChange.DropAccount
            || change instanceof AccessChange.DropGroup
            || change instanceof AccessChange.DropCatalog;
    StatementRunner.unless(
        isLenient,
        drops ? ErrorCode.NOT_FOUND : ErrorCode.ALREADY_EXISTS,
        () -> committer.commit(new Entry.OfAccess(change)));
  }

  /// Its source is not asked, and need not be there yet.
  void createCatalog(CatalogDefinition catalog, boolean ifNotExists) {
    connectors.check(catalog);
    change(new AccessChange.CreateCatalog(catalog), ifNotExists);
  }

  void kill(long id, Run run) {
    processes.kill(id, run.catalog().rightsOf(run.userId()));
  }

  long backUp(BoundStatement.Backup backup, Run run) {
    return backups.save(run.catalog(), backup.source(), backup.folder(), run::checkNotCancelled);
  }

  long restore(BoundStatement.Restore restore, Run run) {
    run.unpin();
    return backups.restore(restore, run.userId(), run.workspace(), run::checkNotCancelled);
  }
}
