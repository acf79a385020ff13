package dev.sheaf.server.information;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Streams;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.WorkloadGroup;
import dev.sheaf.server.catalog.Access;
import dev.sheaf.server.catalog.Account;
import dev.sheaf.server.catalog.Grants;
import dev.sheaf.server.history.AuditEvent;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/// Answers the SHOW statements about users and what they do. Each user sees their own part, and an
/// administrator all.
record AccessReports(Surroundings here) {
  private record Granted(Account to, String statement) {}

  /// The statements that would grant it all again.
  ///
  /// @param name empty for all accounts
  SystemTable<?> grants(String name) {
    List<Account> accounts =
        accounts().filter(each -> name.isEmpty() || Names.same(each.name(), name)).toList();
    if (accounts.isEmpty()) {
      here.rights().require(Privilege.ADMIN, Securable.EVERYTHING);
      throw new SheafException(ErrorCode.NOT_FOUND, "There is no user or role " + name);
    }
    return Reports.listing(
            "grants",
            accounts.stream()
                .flatMap(each -> statementsOf(each).map(text -> new Granted(each, text)))
                .toList())
        .text("UserIdentity", each -> each.to.name())
        .text("Grants", Granted::statement);
  }

  SystemTable<?> accounts(boolean ofRoles) {
    SystemTable<Account> named =
        Reports.listing("accounts", accounts().filter(each -> each.isRole() == ofRoles).toList())
            .text(ofRoles ? "Name" : "User", Account::name);
    return ofRoles
        ? named
        : named
            .text("Roles", user -> rolesOf(user).collect(Collectors.joining(", ")))
            .text("WorkloadGroup", user -> access().groupOf(user.id()).name());
  }

  SystemTable<?> groups() {
    Rights rights = here.rights();
    SystemTable<WorkloadGroup> table =
        Reports.listing(
                "workload groups",
                rights.isAdmin()
                    ? List.copyOf(access().groups().values())
                    : List.of(access().groupOf(rights.userId())))
            .text("Name", WorkloadGroup::name);
    for (String property : WorkloadGroup.NORMAL.properties().keySet()) {
      table = table.number(property, group -> group.properties().get(property));
    }
    return table;
  }

  /// With MySQL's names for the columns that it has too.
  static SystemTable<Activity> processes() {
    return new SystemTable<Activity>(
            "processlist",
            here ->
                here.facts().activities().get().stream()
                    .filter(each -> here.rights().oversees(each.userId()))
                    .sorted(Comparator.comparingLong(Activity::millis).reversed()))
        .number("Id", Activity::id)
        .text("User", Activity::user)
        .text("Host", Activity::host)
        .text("Db", Activity::database)
        .number("Time", each -> each.millis() / 1000)
        .text("State", each -> each.isQueued() ? "QUEUED" : "RUNNING")
        .text("Info", Activity::text)
        .text("WorkloadGroup", Activity::group)
        .text("BackendId", each -> each.node().toString());
  }

  static SystemTable<AuditEvent> auditLog() {
    return new SystemTable<AuditEvent>(
            "audit_log",
            here -> here.rights().isAdmin() ? here.facts().audit().events() : Stream.empty())
        .time("time", event -> Instant.ofEpochMilli(event.startMillis()))
        .text("user", AuditEvent::user)
        .text("client_ip", AuditEvent::host)
        .text("db", AuditEvent::database)
        .text("stmt", AuditEvent::statement)
        .text("state", AuditEvent::state)
        .number("query_time", AuditEvent::millis);
  }

  private Stream<Account> accounts() {
    Account own = access().accounts().get(here.rights().userId());
    return access().accounts().values().stream()
        .filter(
            each ->
                here.rights().oversees(each.id())
                    || (own != null && own.roleIds().contains(each.id())))
        .sorted(Comparator.comparing(each -> Names.key(each.name())));
  }

  private Stream<String> rolesOf(Account user) {
    return user.roleIds().stream().map(id -> requireNonNull(access().accounts().get(id)).name());
  }

  private Stream<String> statementsOf(Account account) {
    String to = " TO " + Names.quote(account.name());
    if (account.id() == Rights.ROOT_ID) {
      return Stream.of("GRANT ADMIN ON *.*" + to);
    }
    return Streams.concat(
            rolesOf(account).map(role -> "GRANT " + Names.quote(role)),
            grantsOf(account, access().grants(), "*"),
            here.catalog().databases().values().stream()
                .flatMap(each -> grantsOf(account, each.grants(), Names.quote(each.name()))),
            access().mounts().values().stream()
                .flatMap(
                    mount ->
                        mount.grants().entrySet().stream()
                            .flatMap(
                                each ->
                                    grantsOf(
                                        account,
                                        each.getValue(),
                                        Names.quote(mount.definition().name())
                                            + "."
                                            + (each.getKey().isEmpty()
                                                ? "*"
                                                : Names.quote(each.getKey()))))))
        .map(statement -> statement + to);
  }

  private static Stream<String> grantsOf(Account account, Grants grants, String database) {
    ListMultimap<String, String> privileges = MultimapBuilder.treeKeys().arrayListValues().build();
    ListMultimap<String, String> columns = MultimapBuilder.treeKeys().arrayListValues().build();
    for (Grants.Grant grant : grants.all()) {
      String on =
          database + "." + (grant.relation().isEmpty() ? "*" : Names.quote(grant.relation()));
      if (grant.accountId() == account.id() && grant.column().isEmpty()) {
        privileges.put(on, grant.privilege().name());
      } else if (grant.accountId() == account.id()) {
        columns.put(on, Names.quote(grant.column()));
      }
    }
    return Stream.concat(
        statements("GRANT %s ON %s", privileges), statements("GRANT SELECT (%s) ON %s", columns));
  }

  private static Stream<String> statements(String form, ListMultimap<String, String> byObject) {
    return byObject.asMap().entrySet().stream()
        .map(each -> form.formatted(String.join(", ", each.getValue()), each.getKey()));
  }

  private Access access() {
    return here.catalog().access();
  }
}
