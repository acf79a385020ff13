package dev.sheaf.planner.bind;

import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.Calls;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.expr.Lambdas;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.window.WindowFunction;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Term;
import dev.sheaf.planner.syntax.Window;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/// Binds the calls of functions of every kind.
final class CallBinder {
  private static final Set<String> UNIT_FIRST = Set.of("timestampadd", "timestampdiff");

  /// These take an INTERVAL, which is passed as a count and a unit, and then maybe FLOOR or CEIL.
  private static final Set<String> SLICES =
      Set.of("time_slice", "date_slice", "date_floor", "date_ceil");

  private static final Set<Term.Form> INFIX =
      Set.of(
          Term.Operator.CONCATENATE,
          Term.Operator.AND,
          Term.Operator.OR,
          Term.Operator.IN,
          Term.Operator.LIKE);

  private final TermBinder binder;
  private final Environment environment;
  private final Clause clause;

  CallBinder(TermBinder binder) {
    this.binder = binder;
    this.environment = binder.environment();
    this.clause = binder.clause();
  }

  Expression bind(Term.Call call, Term term) {
    String name = Names.key(call.name().text());
    boolean aggregates = AggregateFunction.named(name).isPresent();
    boolean positional = !aggregates && WindowFunction.named(name).isPresent();
    Window over = call.options().over();
    if (over != null && (aggregates || positional)) {
      binder.refuseLambdaParameters(term, "A window function");
      return new WindowBinder(binder, groups("The window function", call)).bind(call, term, over);
    }
    if (positional) {
      throw term.location().error(ErrorCode.INVALID_STATEMENT, "%s needs OVER (...)", name);
    }
    if (aggregates) {
      return aggregate(call, term);
    }
    Optional<String> fact = term.operands().isEmpty() ? sessionFact(name) : Optional.empty();
    boolean masks = name.equals("grouping") || name.equals("grouping_id");
    if (fact.isEmpty() && !masks && !Calls.exists(name)) {
      throw unknownFunction(call.name());
    }
    if (!call.options().equals(Term.CallOptions.NONE)) {
      throw noAggregate(call);
    }
    if (masks) {
      return groupingMask(call, term);
    }
    return fact.isPresent() ? Expressions.literal(fact.get()) : scalar(name, call, term);
  }

  static SheafException noAggregate(Term.Call call) {
    Term.CallOptions options = call.options();
    String option = options.ignoreNulls() ? "IGNORE NULLS" : "OVER";
    if (options.distinct()) {
      option = "DISTINCT";
    } else if (options.filter() != null) {
      option = "FILTER";
    } else if (options.separator() != null) {
      option = "SEPARATOR";
    } else if (!options.order().isEmpty()) {
      option = "ORDER BY";
    }
    return call.name()
        .location()
        .error(
            ErrorCode.INVALID_STATEMENT,
            "%s is no aggregate, so it takes no %s",
            Names.key(call.name().text()),
            option);
  }

  private Deferred groups(String what, Term.Call call) {
    Deferred deferred = clause.deferred();
    if (deferred == null || !clause.seesGroups()) {
      throw call.name()
          .location()
          .error(
              ErrorCode.INVALID_STATEMENT,
              "%s %s cannot be used in %s",
              what,
              Names.key(call.name().text()),
              clause.title());
    }
    return deferred;
  }

  private Expression aggregate(Term.Call call, Term term) {
    binder.refuseLambdaParameters(term, "An aggregate");
    Enclosing enclosing = environment.enclosing();
    if (enclosing != null && readsOnly(enclosing, call, term)) {
      return enclosing.bind(term);
    }
    Deferred deferred = groups("The aggregate", call);
    TermBinder overRows =
        new TermBinder(environment, new Clause.OverRows(deferred, "another aggregate"));
    AggregatePart aggregate = AggregatePart.bind(overRows, call, term);
    return deferred.add(aggregate, aggregate.call().type());
  }

  /// An aggregate of nothing but an enclosing query's columns belongs to that query.
  private boolean readsOnly(Enclosing enclosing, Term.Call call, Term term) {
    Deferred own = clause.deferred();
    Term filter = call.options().filter();
    List<Term> parts = filter == null ? List.of(term) : List.of(term, filter);
    Predicate<Term> local =
        part ->
            part.form() instanceof Term.Subquery
                || (own != null && refers(part, name -> own.input().find(name).isPresent()));
    return parts.stream().noneMatch(part -> part.anyMatch(local))
        && parts.stream().anyMatch(part -> part.anyMatch(each -> refers(each, enclosing::sees)));
  }

  /// Whether the term is a name that passes the test, or a field of one.
  private static boolean refers(Term term, Predicate<List<Name>> test) {
    return term.form() instanceof Term.Reference(List<Name> parts)
        && IntStream.rangeClosed(1, parts.size()).anyMatch(end -> test.test(parts.subList(0, end)));
  }

  private Expression groupingMask(Term.Call call, Term term) {
    Deferred deferred = groups("The function", call);
    if (term.operands().isEmpty() || term.operands().size() >= Long.SIZE) {
      throw term.location()
          .error(ErrorCode.INVALID_STATEMENT, "grouping takes 1 to %d keys", Long.SIZE - 1);
    }
    List<Expression> keys = term.operands().stream().map(binder::bind).toList();
    return deferred.add(new Deferred.GroupingMask(keys), DataType.BIGINT);
  }

  private Expression scalar(String name, Term.Call call, Term term) {
    List<Term> operands = term.operands();
    if (operands.size() == 2 && operands.getLast().form() instanceof Term.Interval) {
      boolean forwards = name.equals("date_add") || name.equals("adddate");
      if (forwards || name.equals("date_sub") || name.equals("subdate")) {
        return binder.shift(operands.getFirst(), operands.getLast(), forwards);
      }
    }
    List<Term> arguments = new ArrayList<>();
    Term lambda = null;
    for (Term written : operands) {
      Term operand = lambda == null && operands.size() > 1 ? asLambda(written) : written;
      Optional<Name> word = operand.asName();
      boolean isKeyword =
          (arguments.isEmpty() && UNIT_FIRST.contains(name))
              || (arguments.size() == 3
                  && SLICES.contains(name)
                  && word.filter(each -> each.is("floor") || each.is("ceil")).isPresent());
      if (isKeyword && word.isPresent()) {
        arguments.add(string(word.get().text(), operand));
      } else if (SLICES.contains(name) && operand.form() instanceof Term.Interval(String unit)) {
        arguments.addAll(List.of(operand.operands().getFirst(), string(unit, operand)));
      } else if (lambda == null && operand.form() instanceof Term.Lambda) {
        lambda = operand;
      } else {
        arguments.add(operand);
      }
    }
    if (lambda != null) {
      return withLambda(name, lambda, arguments, term.location());
    }
    return binder.apply(
        Term.of(call, arguments, term.location()), bound -> Calls.call(name, bound));
  }

  private Expression withLambda(String name, Term lambda, List<Term> others, Location location) {
    List<Name> names = ((Term.Lambda) lambda.form()).parameters();
    Term body = lambda.operands().getFirst();
    List<Expression> arguments = others.stream().map(binder::bind).toList();
    Function<List<Expression>, Expression> bindBody =
        values -> {
          Map<String, Expression> parameters = new LinkedHashMap<>();
          for (Name parameter : names) {
            if (parameters.put(Names.key(parameter.text()), values.get(parameters.size()))
                != null) {
              throw new SheafException(
                  ErrorCode.INVALID_STATEMENT, "Two parameters are named " + parameter.text());
            }
          }
          TermBinder inside = new TermBinder(environment, new Clause.InLambda(clause, parameters));
          return body.form() == Term.Operator.ROW
              ? inside.apply(body, fields -> Calls.call("row", fields))
              : inside.bind(body);
        };
    return location.blame(
        () -> Lambdas.call(name, new Lambdas.Lambda(names.size(), bindBody), arguments));
  }

  /// The parser reads `x -> 'a' || x` as starting with a JSON path. It is a lambda after all if
  /// nothing is named `x`.
  private Term asLambda(Term argument) {
    Deque<Term> around = new ArrayDeque<>();
    Term first = argument;
    while (!(first.form() == Term.Operator.ARROW
        && first.operands().getFirst().asName().isPresent())) {
      if (!(first.form() instanceof Term.Comparison) && !INFIX.contains(first.form())) {
        return argument;
      }
      around.push(first);
      first = first.operands().getFirst();
    }
    Name name = first.operands().getFirst().asName().orElseThrow();
    if (binder.sees(List.of(name))) {
      return argument;
    }
    Term body = first.operands().getLast();
    for (Term outer : around) {
      List<Term> operands = new ArrayList<>(outer.operands());
      operands.set(0, body);
      body = Term.of(outer.form(), operands, outer.location());
    }
    return Term.of(new Term.Lambda(List.of(name)), List.of(body), name.location());
  }

  private static Term string(String text, Term at) {
    return Term.constant(Expressions.literal(text), at.location());
  }

  private Optional<String> sessionFact(String function) {
    return switch (function) {
      case "database", "schema", "current_database" ->
          Optional.of(environment.context().database());
      case "catalog", "current_catalog" ->
          Optional.of(
              environment.context().externalCatalog().isEmpty()
                  ? CatalogView.NAME
                  : environment.context().externalCatalog());
      case "user", "current_user", "session_user" ->
          Optional.of(environment.context().catalog().caller().userName());
      case "last_query_id" -> Optional.of(environment.context().catalog().lastQueryId());
      case "version" -> Optional.of(environment.context().version());
      default -> Optional.empty();
    };
  }

  private static SheafException unknownFunction(Name name) {
    List<String> known = FunctionListing.all().stream().map(FunctionListing::name).toList();
    return name.location()
        .error(
            ErrorCode.NOT_FOUND,
            "There is no function %s%s",
            name.text(),
            Names.suggest(name.text(), known));
  }
}
