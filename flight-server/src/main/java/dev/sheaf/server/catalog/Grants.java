package dev.sheaf.server.catalog;

import com.google.common.collect.Lists;
import dev.sheaf.planner.catalog.ColumnDefinition;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.TableDefinition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.pcollections.PSortedSet;
import org.pcollections.TreePSet;

/// The rights that have been granted on one database and on its parts, or on everything.
public record Grants(PSortedSet<Grant> all) {
  static final Grants NONE = new Grants(TreePSet.empty());

  /// One right.
  ///
  /// @param relation the [Names#key] of a table or a view, or empty for all; likewise `column`
  public record Grant(long accountId, String relation, String column, Privilege privilege)
      implements Comparable<Grant> {
    private static final Comparator<Grant> ORDER =
        Comparator.comparingLong(Grant::accountId)
            .thenComparing(Grant::relation)
            .thenComparing(Grant::column)
            .thenComparing(Grant::privilege);

    @Override
    public int compareTo(Grant other) {
      return ORDER.compare(this, other);
    }
  }

  boolean has(long accountId, String relation, String column, Privilege privilege) {
    return all.contains(new Grant(accountId, relation, column, privilege));
  }

  /// The account's first right on this, or else on what follows in order, which begins with its
  /// parts.
  Optional<Grant> from(long accountId, String relation, String column) {
    return Optional.ofNullable(
            all.ceiling(new Grant(accountId, relation, column, Privilege.values()[0])))
        .filter(grant -> grant.accountId == accountId);
  }

  Grants plus(Collection<Grant> more) {
    return new Grants(all.plusAll(more));
  }

  Grants minus(Predicate<Grant> isGone) {
    return new Grants(all.minusAll(all.stream().filter(isGone).toList()));
  }

  /// With all that whoever creates something has on it. Root needs none.
  Grants withOwner(long userId, String relation) {
    return userId == Rights.ROOT_ID
        ? this
        : plus(
            Privilege.OF_OWNER.stream()
                .map(each -> new Grant(userId, Names.key(relation), "", each))
                .toList());
  }

  List<Grant> on(String relation) {
    String key = Names.key(relation);
    return all.stream().filter(grant -> grant.relation.equals(key)).toList();
  }

  Grants without(String relation) {
    return new Grants(all.minusAll(on(relation)));
  }

  /// With those of a table that now has this name.
  Grants plus(List<Grant> moved, String relation) {
    return plus(
        Lists.transform(
            moved,
            each -> new Grant(each.accountId, Names.key(relation), each.column, each.privilege)));
  }

  /// Rights on columns go with them to their new names, and end with them.
  Grants following(TableDefinition before, TableDefinition after) {
    List<Grant> old = on(before.name()).stream().filter(each -> !each.column.isEmpty()).toList();
    List<Grant> kept = new ArrayList<>();
    for (Grant grant : old) {
      Set<Integer> ids =
          before.columns().stream()
              .filter(column -> Names.same(column.name(), grant.column))
              .map(ColumnDefinition::id)
              .collect(Collectors.toSet());
      for (ColumnDefinition column : after.columns()) {
        if (column.isOrWas(ids)) {
          kept.add(
              new Grant(
                  grant.accountId, grant.relation, Names.key(column.name()), grant.privilege));
        }
      }
    }
    return new Grants(all.minusAll(old).plusAll(kept));
  }
}
