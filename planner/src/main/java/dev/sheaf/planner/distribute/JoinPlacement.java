package dev.sheaf.planner.distribute;

import com.google.common.collect.Lists;
import com.google.common.collect.Multimaps;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.join.JoinKey;
import dev.sheaf.exec.join.JoinKind;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.planner.estimate.Estimator;
import dev.sheaf.planner.logic.Lineage;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.plan.Plans;
import dev.sheaf.planner.plan.Side;
import dev.sheaf.planner.session.JoinDistribution;
import dev.sheaf.planner.session.Settings;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Brings together the rows that one join pairs, in the way that is thought to move the fewest
/// bytes.
final class JoinPlacement {
  /// More keys than this are not worth sending to every node, to filter the left input there.
  private static final double MOST_SHARED_KEYS = 1 << 23;

  private final Movers movers;
  private final Estimator estimator;
  private final Settings settings;
  private final IntSupplier sharedTableIds;
  private final Plan.Binary join;
  private final JoinKind kind;
  private final List<JoinKey> keys;
  private final Placed left;
  private final Placed right;

  /// @param way [JoinDistribution#AUTO] for joining on the coordinator
  private record Choice(JoinDistribution way, double cost, Supplier<Placed> plan) {}

  /// @param join a [Plan.Join] or a [Plan.AsOfJoin]
  JoinPlacement(
      Movers movers,
      Estimator estimator,
      Settings settings,
      IntSupplier sharedTableIds,
      Plan.Binary join,
      Placed left,
      Placed right) {
    this.movers = movers;
    this.estimator = estimator;
    this.settings = settings;
    this.sharedTableIds = sharedTableIds;
    this.join = join;
    this.kind = join instanceof Plan.Join hashed ? hashed.kind() : ((Plan.AsOfJoin) join).kind();
    this.keys = join instanceof Plan.Join hashed ? hashed.keys() : ((Plan.AsOfJoin) join).keys();
    this.left = left;
    this.right = right;
  }

  Placed place() {
    if (!left.isSpread() && !right.isSpread()) {
      return onCoordinator();
    }
    JoinDistribution asked = settings.joinDistribution();
    return Collections.min(
            choices(),
            Comparator.comparing(
                    (Choice each) -> asked != JoinDistribution.AUTO && each.way != asked)
                .thenComparingDouble(Choice::cost))
        .plan
        .get();
  }

  /// Costs are in the bytes that the busiest node handles, times the number of nodes.
  private List<Choice> choices() {
    int nodes = movers.nodeCount();
    double leftBytes = bytes(join.left());
    double rightBytes = bytes(join.right());
    double moveLeft = left.isSpread() ? leftBytes : nodes * leftBytes;
    double moveRight = right.isSpread() ? rightBytes : nodes * rightBytes;
    List<Choice> choices = new ArrayList<>();
    if (left.isSpread() && kind.outputsLeft() && !kind.keepsUnmatchedRight()) {
      choices.add(new Choice(JoinDistribution.BROADCAST, nodes * rightBytes, this::broadcast));
    }
    // Whether a mark is NULL depends on all the right's rows.
    if (!keys.isEmpty() && kind != JoinKind.IN_MARK) {
      boolean leftStays = left.rows().keepsTogether(columns(Side.LEFT));
      if (leftStays && areColocated()) {
        choices.add(new Choice(JoinDistribution.COLOCATED, 0, () -> byKeys(true, true)));
      }
      if (leftStays) {
        choices.add(
            new Choice(JoinDistribution.BUCKET_SHUFFLE, moveRight, () -> byKeys(true, false)));
      }
      if (right.rows().keepsTogether(columns(Side.RIGHT))) {
        choices.add(
            new Choice(JoinDistribution.BUCKET_SHUFFLE, moveLeft, () -> byKeys(false, true)));
      }
      choices.add(
          new Choice(JoinDistribution.SHUFFLE, moveLeft + moveRight, () -> byKeys(false, false)));
    }
    choices.add(
        new Choice(
            JoinDistribution.AUTO,
            nodes * ((left.isSpread() ? leftBytes : 0) + rightBytes),
            this::onCoordinator));
    return choices;
  }

  private double bytes(Plan input) {
    return estimator.rows(input)
        * (4
            + input.types().stream()
                .mapToInt(type -> type.physical() == PhysicalType.BYTES ? 24 : 4)
                .sum());
  }

  private List<Integer> columns(Side side) {
    return Lists.transform(keys, side::of);
  }

  private boolean areColocated() {
    List<Set<Integer>> ofLeft = left.rows().keys();
    List<Set<Integer>> ofRight = right.rows().keys();
    return left.rows().owners().equals(right.rows().owners())
        && ofLeft.size() == ofRight.size()
        && IntStream.range(0, ofLeft.size())
            .allMatch(
                at ->
                    keys.stream()
                        .anyMatch(
                            key ->
                                ofLeft.get(at).contains(key.left())
                                    && ofRight.get(at).contains(key.right())));
  }

  private Placed onCoordinator() {
    return Placed.single(join.withInputs(movers.gather(left).plan(), movers.gather(right).plan()));
  }

  private Placed broadcast() {
    return new Placed(
        join.withInputs(left.plan(), movers.broadcast(right.plan())),
        output(left.rows(), Side.LEFT));
  }

  /// Each node's table then has only some of the keys, so a filter that is made from it is right
  /// only for rows that stay on that node. Others are made from all the keys, or not at all.
  private Placed byKeys(boolean leftStays, boolean rightStays) {
    List<Plan.JoinFilter> filters = join instanceof Plan.Join hashed ? hashed.filters() : List.of();
    List<Plan.JoinFilter> own =
        filters.stream().filter(each -> leftStays && staysOnItsNode(each, left.plan())).toList();
    List<Plan.JoinFilter> shared =
        filters.stream().filter(each -> !own.contains(each) && isWorthSharing(each)).toList();
    filters.stream()
        .filter(each -> !own.contains(each) && !shared.contains(each))
        .forEach(movers::drop);
    int id = sharedTableIds.getAsInt();
    Placed build =
        shared.isEmpty()
            ? right
            : new Placed(new Plan.SharedScan(id, List.copyOf(right.plan().types())), right.rows());
    Placed probe = new Placed(filtered(build.plan(), shared), left.rows());

    Partitioning fixed = leftStays ? left.rows() : rightStays ? right.rows() : null;
    List<JoinKey> hashed =
        fixed == null
            ? keys
            : Lists.transform(
                fixed.positionsIn(columns(leftStays ? Side.LEFT : Side.RIGHT)), keys::get);
    Placed newLeft = arranged(probe, leftStays, Lists.transform(hashed, JoinKey::left), fixed);
    Placed newRight = arranged(build, rightStays, Lists.transform(hashed, JoinKey::right), fixed);
    Plan joined =
        join instanceof Plan.Join all
            ? new Plan.Join(kind, newLeft.plan(), newRight.plan(), keys, all.condition(), own)
            : join.withInputs(newLeft.plan(), newRight.plan());
    Side kept = Side.LEFT.isOutput(kind) && !Side.LEFT.isPadded(kind) ? Side.LEFT : Side.RIGHT;
    return new Placed(
        shared.isEmpty() ? joined : new Plan.With(id, right.plan(), joined),
        output((kept == Side.LEFT ? newLeft : newRight).rows(), kept));
  }

  private Placed arranged(
      Placed input, boolean stays, List<Integer> columns, @Nullable Partitioning fixed) {
    if (stays) {
      movers.relyOn(input.rows());
      return input;
    }
    return fixed == null
        ? movers.shuffle(input, List.copyOf(columns))
        : movers.shuffle(input, List.copyOf(columns), fixed.owners());
  }

  private boolean isWorthSharing(Plan.JoinFilter filter) {
    double sent = estimator.rows(join.right());
    return left.isSpread()
        && sent <= MOST_SHARED_KEYS
        && Plans.operators(join.left()).stream()
            .filter(scan -> Plans.joinFiltersAt(scan).contains(filter))
            .anyMatch(
                scan ->
                    sent * movers.nodeCount() < estimator.rows(scan)
                        || settings.distributionThreshold() == 0);
  }

  /// The left input, without the rows whose keys no node's `build` has.
  private Plan filtered(Plan build, List<Plan.JoinFilter> filters) {
    Plan rows = left.plan();
    for (Collection<Plan.JoinFilter> ofKey :
        Multimaps.index(filters, Plan.JoinFilter::key).asMap().values()) {
      JoinKey key = keys.get(ofKey.iterator().next().key());
      Plan values = new Plan.Project(build, Columns.at(List.of(key.right()), build));
      rows =
          new Plan.Join(
              JoinKind.LEFT_SEMI,
              rows,
              movers.broadcast(values),
              List.of(new JoinKey(key.left(), 0, key.nullSafe())),
              Expression.Literal.TRUE,
              ofKey.stream()
                  .map(each -> new Plan.JoinFilter(each.id(), 0, each.columnId(), each.type()))
                  .toList());
    }
    return rows;
  }

  /// Whether the rows that a filter tests reach the top of `plan` with no exchange on their way.
  /// One may read a shared table, and is a leaf.
  private static boolean staysOnItsNode(Plan.JoinFilter filter, Plan plan) {
    return switch (plan) {
      case Plan.Leaf leaf -> Plans.joinFiltersAt(leaf).contains(filter);
      case Plan.With with -> staysOnItsNode(filter, with.right());
      default -> plan.inputs().stream().anyMatch(input -> staysOnItsNode(filter, input));
    };
  }

  /// How the output lies, if that side's rows lie so. A row of NULLs lies anywhere.
  private Partitioning output(Partitioning rows, Side side) {
    if (side.isPadded(kind)) {
      return Partitioning.ANY;
    }
    int leftWidth = kind.outputsLeft() ? join.left().types().size() : 0;
    int width = leftWidth + (kind.outputsRight() ? join.right().types().size() : 0);
    return rows.through(
        width,
        column -> {
          if (side == Side.RIGHT) {
            return column - leftWidth;
          }
          if (column < leftWidth) {
            return column;
          }
          return kind != JoinKind.INNER
              ? Lineage.NONE
              : keys.stream()
                  .filter(key -> key.right() == column - leftWidth)
                  .mapToInt(JoinKey::left)
                  .findFirst()
                  .orElse(Lineage.NONE);
        });
  }
}
