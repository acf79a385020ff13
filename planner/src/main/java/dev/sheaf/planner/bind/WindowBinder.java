package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.function.DateUnit;
import dev.sheaf.exec.sort.SortKey;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.exec.window.Frame;
import dev.sheaf.exec.window.WindowCall;
import dev.sheaf.exec.window.WindowFunction;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Term;
import dev.sheaf.planner.syntax.Window;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/// Binds a call with OVER.
final class WindowBinder {
  private final TermBinder binder;
  private final Deferred deferred;

  WindowBinder(TermBinder binder, Deferred deferred) {
    this.binder = binder;
    this.deferred = deferred;
  }

  static void checkNames(List<Query.NamedWindow> windows) {
    Set<String> taken = new HashSet<>();
    for (Query.NamedWindow window : windows) {
      if (!taken.add(Names.key(window.name().text()))) {
        throw invalid(window.name(), "Two windows are named " + window.name().text());
      }
    }
  }

  Expression bind(Term.Call call, Term term, Window over) {
    Window window = withBases(over);
    List<Expression> partition =
        window.partition().stream().map(key -> key(key, "PARTITION BY")).toList();
    List<Expression> keys = new ArrayList<>();
    List<SortKey> order = new ArrayList<>();
    for (Query.SortItem item : window.order()) {
      Expression key = key(item.term(), "ORDER BY");
      if (!keys.contains(key)) {
        order.add(new SortKey(keys.size(), item.descending(), item.nullsFirst()));
        keys.add(key);
      }
    }
    WindowPart.Ordering ordering = new WindowPart.Ordering(partition, keys, order);
    Frame frame = window.frame() == null ? Frame.DEFAULT : frame(window.frame(), keys);
    Optional<WindowFunction> positional = WindowFunction.named(call.name().text());
    WindowPart bound;
    if (positional.isPresent()) {
      bound = positional(positional.get(), call, term, ordering, frame);
    } else {
      AggregatePart aggregate = AggregatePart.bind(binder, call, term);
      bound =
          new WindowPart(
              ordering, new WindowCall.Aggregate(aggregate.call(), frame), aggregate.inputs());
    }
    if (Stream.of(partition, keys, bound.inputs())
        .flatMap(List::stream)
        .anyMatch(input -> input.anyMatch(node -> deferred.part(node) instanceof WindowPart))) {
      throw invalid(call.name(), "A window function cannot be used in another; use a subquery");
    }
    return deferred.add(bound, bound.call().type());
  }

  private WindowPart positional(
      WindowFunction function,
      Term.Call call,
      Term term,
      WindowPart.Ordering ordering,
      Frame frame) {
    Term.CallOptions options = call.options();
    if (options.distinct()
        || !options.order().isEmpty()
        || options.separator() != null
        || options.filter() != null) {
      throw CallBinder.noAggregate(call);
    }
    if (options.ignoreNulls() && !function.readsValues()) {
      throw invalid(call.name(), function.sqlName() + " takes no IGNORE NULLS");
    }
    List<Expression> inputs = new ArrayList<>();
    for (Term operand : term.operands()) {
      boolean counts = inputs.size() == (function.readsValues() ? 1 : 0);
      inputs.add(binder.bind(operand, counts ? DataType.BIGINT : DataType.NULL));
    }
    List<DataType> types =
        term.location()
            .blame(() -> function.argumentTypes(inputs.stream().map(Expression::type).toList()));
    for (int position = 0; position < inputs.size(); position++) {
      inputs.set(position, Expressions.cast(inputs.get(position), types.get(position)));
    }
    return new WindowPart(
        ordering,
        new WindowCall.Positional(
            function,
            Assembly.positions(0, inputs.size()),
            options.ignoreNulls(),
            function.usesFrame() ? frame : Frame.DEFAULT,
            function.resultType(types)),
        inputs);
  }

  private Expression key(Term term, String clause) {
    binder.refuseLambdaParameters(term, "A window");
    Expression key = binder.bind(term);
    Assembly.checkKey(key.type(), clause, term.location());
    return key;
  }

  /// A named window may build only on an earlier one, so there is no cycle.
  private Window withBases(Window over) {
    Window window = over;
    for (Query.NamedWindow named : deferred.windows().reversed()) {
      Name name = window.base();
      if (name != null && name.is(named.name().text())) {
        window = merge(named.window(), window, name);
      }
    }
    Name missing = window.base();
    if (missing != null) {
      throw missing.location().error(ErrorCode.NOT_FOUND, "There is no window %s", missing.text());
    }
    return window;
  }

  private static Window merge(Window base, Window added, Name name) {
    if (!added.partition().isEmpty()
        || (!added.order().isEmpty() && !base.order().isEmpty())
        || (added.frame() != null && base.frame() != null)) {
      throw invalid(
          name, "Only an ORDER BY or a frame that it lacks can be added to window " + name.text());
    }
    return new Window(
        base.base(),
        base.partition(),
        added.order().isEmpty() ? base.order() : added.order(),
        added.frame() == null ? base.frame() : added.frame());
  }

  private Frame frame(Window.Frame written, List<Expression> keys) {
    Frame.Bound start = bound(written.start(), Window.Side.PRECEDING, written.location());
    Frame.Bound end = bound(written.end(), Window.Side.FOLLOWING, written.location());
    List<DataType> types = keys.stream().map(Expression::type).toList();
    return written.location().blame(() -> new Frame(written.unit(), start, end).checked(types));
  }

  private Frame.Bound bound(Window.Bound written, Window.Side outwards, Location location) {
    Term offset = written.offset();
    if (written.side() == Window.Side.CURRENT_ROW) {
      return new Frame.Bound.CurrentRow();
    }
    if (offset == null) {
      if (written.side() != outwards) {
        throw location.error(
            ErrorCode.INVALID_STATEMENT,
            "A frame can neither start at UNBOUNDED FOLLOWING nor end at UNBOUNDED PRECEDING");
      }
      return new Frame.Bound.Unbounded();
    }
    String unit = offset.form() instanceof Term.Interval interval ? interval.unit() : null;
    Term number = unit == null ? offset : offset.operands().getFirst();
    Literal given =
        TermBinder.withoutColumns(binder.environment(), "a frame")
            .constant(number, DataType.BIGINT);
    return offset
        .location()
        .blame(
            () -> {
              Literal amount = asNumber(given, number);
              return Frame.Bound.Offset.of(
                  amount.value(),
                  amount.type(),
                  unit == null ? null : DateUnit.compile(unit),
                  written.side() == Window.Side.PRECEDING);
            });
  }

  /// `INTERVAL '3' DAY` has its number in quotes, and a `?` has none until the statement runs.
  private Literal asNumber(Literal given, Term term) {
    if (term.form() instanceof Term.Parameter
        && binder.environment().marks() instanceof Marks.Inferred) {
      return Expressions.literal(0);
    }
    return given.type().isText() && given.value() instanceof Value.Bytes text
        ? Expressions.number(text.text())
        : given;
  }

  private static SheafException invalid(Name name, String message) {
    return name.location().error(ErrorCode.INVALID_STATEMENT, "%s", message);
  }
}
