package dev.sheaf.server.exchange;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sheaf.exec.expr.Expression;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.server.query.Assignment;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.roaringbitmap.RoaringBitmap;

class PlanWireTest {
  private static final Set<Class<?>> PLAIN =
      Set.of(
          boolean.class,
          int.class,
          long.class,
          double.class,
          Boolean.class,
          Integer.class,
          Long.class,
          String.class,
          byte[].class,
          List.class,
          Set.class,
          Map.class);

  /// The first is left out of an assignment, or has a lake's share; the second out of any finished
  /// plan, and only a write picks rows by the third.
  private static final Set<Class<?>> NEVER_SENT =
      Set.of(Plan.ExternalScan.class, Expression.Parameter.class, RoaringBitmap.class);

  private final Set<Type> seen = new HashSet<>();
  private final List<Type> unsendable = new ArrayList<>();

  /// Otherwise some query would fail only in a cluster.
  @Test
  void whateverAnAssignmentMayHoldCanBeSent() {
    visit(Assignment.class);
    assertThat(seen).contains(Plan.Window.class, Expression.Call.class);
    assertThat(unsendable).isEmpty();
  }

  private void visit(Type type) {
    if (type instanceof ParameterizedType generic) {
      visit(generic.getRawType());
      List.of(generic.getActualTypeArguments()).forEach(this::visit);
    } else if (type instanceof Class<?> plain && seen.add(plain) && !isLeaf(plain)) {
      if (plain.isRecord()) {
        Arrays.stream(plain.getRecordComponents()).forEach(part -> visit(part.getGenericType()));
      } else if (plain.isSealed() && plain.isInterface()) {
        List.of(plain.getPermittedSubclasses()).forEach(this::visit);
      } else {
        unsendable.add(plain);
      }
    }
  }

  private static boolean isLeaf(Class<?> type) {
    return type.isEnum()
        || PLAIN.contains(type)
        || NEVER_SENT.contains(type)
        || PlanWire.WIRE.adapts(type);
  }
}
