package dev.sheaf.planner.parse;

import com.google.common.base.Enums;
import com.google.common.base.Joiner;
import com.google.common.base.Strings;
import com.google.common.math.LongMath;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.planner.catalog.AccessChange;
import dev.sheaf.planner.catalog.Address;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Password;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.WorkloadGroup;
import dev.sheaf.planner.grammar.SqlLexer;
import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Statement;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.antlr.v4.runtime.Token;
import org.jspecify.annotations.Nullable;

/// Builds the statements about users, rights, resources and backups.
final class AdminBuilder {
  private static final int LONGEST_PASSWORD = 1024;
  private static final String GROUP_PROPERTY = "default_workload_group";
  private static final Pattern AMOUNT = Pattern.compile("(?i)(\\d{1,18})(?:([KMGTP])B?|B)?");

  private AdminBuilder() {}

  static Statement statement(SqlParser.AdministrationContext tree) {
    return switch (tree) {
      case SqlParser.CreateUserContext node ->
          new Statement.CreateUser(
              newName(node.account()),
              password(node.text()),
              accounts(node.accounts()),
              node.ifNotExists() != null);
      case SqlParser.SetPasswordContext node ->
          new Statement.SetPassword(account(node.account()), password(node.text()));
      case SqlParser.CreateRoleContext node ->
          new Statement.Administer(
              new AccessChange.CreateRole(newName(node.account())), node.ifNotExists() != null);
      case SqlParser.DropAccountContext node ->
          new Statement.Administer(
              new AccessChange.DropAccount(account(node.account()), node.ROLE() != null),
              node.ifExists() != null);
      case SqlParser.GrantRightsContext node -> grant(node);
      case SqlParser.GrantRolesContext node ->
          new Statement.Administer(
              new AccessChange.SetRoles(
                  account(node.account()), accounts(node.accounts()), adds(node.direction)),
              false);
      case SqlParser.PutGroupContext node -> putGroup(node);
      case SqlParser.DropGroupContext node ->
          new Statement.Administer(
              new AccessChange.DropGroup(account(node.account())), node.ifExists() != null);
      case SqlParser.AssignGroupContext node -> {
        if (!Names.same(Tokens.string(node.property().key), GROUP_PROPERTY)) {
          throw Tokens.location(node.property())
              .error(ErrorCode.NOT_SUPPORTED, "A user's one property is %s", GROUP_PROPERTY);
        }
        yield new Statement.Administer(
            new AccessChange.AssignGroup(
                account(node.account()), Tokens.string(node.property().value)),
            false);
      }
      case SqlParser.SetQuotaContext node ->
          new Statement.SetQuota(
              Tokens.parts(node.qualifiedName()), node.REPLICA() != null, amount(node.amount()));
      case SqlParser.KillContext node ->
          new Statement.Kill(Tokens.positive(node.INTEGER().getSymbol()));
      case SqlParser.BackupContext node ->
          new Statement.Backup(
              level(node.kind),
              Tokens.parts(node.qualifiedName()),
              new Address(
                  Tokens.string(node.text()), TableClausesBuilder.byKey(node.properties())));
      case SqlParser.RestoreContext node ->
          new Statement.Restore(
              level(node.kind),
              Tokens.parts(node.qualifiedName(0)),
              Tokens.parts(node.qualifiedName(1)),
              new Address(Tokens.string(node.text()), TableClausesBuilder.byKey(node.properties())),
              node.INTEGER() == null ? 0 : Tokens.positive(node.INTEGER().getSymbol()));
      default -> throw TermBuilder.unknown(tree);
    };
  }

  /// Empty if there is none.
  static String account(SqlParser.@Nullable AccountContext account) {
    if (account == null) {
      return "";
    }
    if (account.host != null && !Tokens.string(account.host).equals("%")) {
      throw Tokens.location(account.host).unsupported("a user for some hosts only");
    }
    String name =
        account.identifier() == null
            ? Tokens.string(account.getStart())
            : Tokens.name(account.identifier()).text();
    if (name.isEmpty() || name.length() > Names.MAX_LENGTH) {
      throw Tokens.location(account)
          .error(ErrorCode.INVALID_STATEMENT, "A name has 1 to %d characters", Names.MAX_LENGTH);
    }
    return name;
  }

  /// A login has a colon between the name and the password.
  private static String newName(SqlParser.AccountContext account) {
    String name = account(account);
    if (name.contains(":")) {
      throw Tokens.location(account)
          .error(ErrorCode.INVALID_STATEMENT, "The name of a user or a role cannot have a colon");
    }
    return name;
  }

  private static List<String> accounts(SqlParser.@Nullable AccountsContext list) {
    return list == null ? List.of() : list.account().stream().map(AdminBuilder::account).toList();
  }

  private static Password password(SqlParser.TextContext written) {
    String text = Tokens.string(written);
    if (text.isEmpty() || text.length() > LONGEST_PASSWORD || text.indexOf(0) >= 0) {
      throw Tokens.location(written)
          .error(
              ErrorCode.INVALID_VALUE,
              "A password has 1 to %d characters, none of them NUL",
              LONGEST_PASSWORD);
    }
    return new Password(text);
  }

  private static Statement putGroup(SqlParser.PutGroupContext node) {
    Map<String, String> properties = new TreeMap<>();
    for (SqlParser.PropertyContext each :
        node.properties() == null
            ? List.<SqlParser.PropertyContext>of()
            : node.properties().propertyList().property()) {
      Map<String, String> one =
          Map.of(Names.key(Tokens.string(each.key)), Tokens.string(each.value));
      var _ = Tokens.location(each).blame(() -> WorkloadGroup.NORMAL.with(one));
      properties.putAll(one);
    }
    return new Statement.Administer(
        new AccessChange.PutGroup(account(node.account()), properties, node.CREATE() != null),
        node.ifNotExists() != null);
  }

  private static Statement grant(SqlParser.GrantRightsContext node) {
    boolean adds = adds(node.direction);
    Set<Privilege> privileges = EnumSet.noneOf(Privilege.class);
    List<Name> columns = new ArrayList<>();
    for (SqlParser.PrivilegeContext each : node.privilege()) {
      privileges.addAll(
          each.ALL() == null ? privileges(each) : adds ? Privilege.ALL : Privilege.OF_OWNER);
      columns.addAll(Tokens.names(each.names()));
    }
    if (node.OPTION() != null) {
      privileges.add(Privilege.GRANT);
    }
    SqlParser.SecurableContext on = node.securable();
    List<Name> name = on.identifier().stream().map(Tokens::name).toList();
    Statement.Level level = level(on, name.size());
    if (!columns.isEmpty()
        && (level != Statement.Level.RELATION
            || node.privilege().size() > 1
            || !privileges.equals(Set.of(Privilege.SELECT)))) {
      throw Tokens.location(node)
          .error(
              ErrorCode.INVALID_STATEMENT,
              "Columns of a table or a view take SELECT alone, in a statement of their own");
    }
    if (level != Statement.Level.CATALOG && privileges.stream().anyMatch(Privilege::isOfSystem)) {
      throw Tokens.location(on)
          .error(ErrorCode.INVALID_STATEMENT, "FILE and ADMIN are granted ON SYSTEM");
    }
    return new Statement.Grant(
        account(node.account()), List.copyOf(privileges), level, name, columns, adds);
  }

  /// Doris ends their names in `_PRIV`, and has one for all ways to write.
  private static Set<Privilege> privileges(SqlParser.PrivilegeContext privilege) {
    String name =
        privilege.getStart().getText().toUpperCase(Locale.ROOT).replaceFirst("_PRIV$", "");
    if (name.equals("LOAD")) {
      return Set.of(Privilege.INSERT, Privilege.UPDATE, Privilege.DELETE);
    }
    return Set.of(
        Enums.getIfPresent(Privilege.class, name)
            .toJavaUtil()
            .orElseThrow(
                () ->
                    Tokens.location(privilege)
                        .error(
                            ErrorCode.NOT_FOUND,
                            "There is no such privilege; there are %s",
                            Joiner.on(", ").join(Privilege.values()))));
  }

  private static Statement.Level level(SqlParser.SecurableContext on, int names) {
    int stars = on.stars.size();
    if (on.SYSTEM() != null || stars > 1) {
      return Statement.Level.CATALOG;
    }
    if (on.kind != null) {
      return level(on.kind);
    }
    return stars == 1 || names == 0 ? Statement.Level.DATABASE : Statement.Level.RELATION;
  }

  private static Statement.Level level(Token kind) {
    return switch (kind.getType()) {
      case SqlLexer.CATALOG -> Statement.Level.CATALOG;
      case SqlLexer.DATABASE -> Statement.Level.DATABASE;
      default -> Statement.Level.RELATION;
    };
  }

  private static boolean adds(Token direction) {
    return direction.getType() == SqlLexer.TO;
  }

  private static long amount(SqlParser.AmountContext amount) {
    if (amount.DEFAULT() != null) {
      return Long.MAX_VALUE;
    }
    Matcher parts = AMOUNT.matcher(amount.getText());
    if (!parts.matches()) {
      throw Tokens.location(amount)
          .error(ErrorCode.INVALID_VALUE, "A quota is a number, such as 500 or 20G, or DEFAULT");
    }
    String unit = Strings.nullToEmpty(parts.group(2)).toUpperCase(Locale.ROOT);
    int shift = unit.isEmpty() ? 0 : 10 * (1 + "KMGTP".indexOf(unit));
    return LongMath.saturatedMultiply(Long.parseLong(parts.group(1)), 1L << shift);
  }
}
