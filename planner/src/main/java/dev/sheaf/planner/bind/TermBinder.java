package dev.sheaf.planner.bind;

import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.expr.Calls;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.text.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Term;
import dev.sheaf.planner.syntax.Term.Operator;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;

/// Turns the terms of one clause into typed expressions.
final class TermBinder {
  /// Functions that SQL calls without parentheses.
  private static final Set<String> BARE_FUNCTIONS =
      Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");

  private static final Set<String> UNIT_FIRST = Set.of("timestampadd", "timestampdiff");

  private final Environment environment;
  private final Clause clause;

  TermBinder(Environment environment, Clause clause) {
    this.environment = environment;
    this.clause = clause;
  }

  static TermBinder withoutColumns(Environment environment, String title) {
    return new TermBinder(environment, new Clause.WithoutColumns(title));
  }

  Expression bind(Term term) {
    return bind(term, DataType.NULL);
  }

  Expression condition(Term term) {
    Expression bound = bind(term, DataType.BOOLEAN);
    return term.location().blame(() -> Expressions.condition(bound));
  }

  /// The value of a term that reads no column.
  Literal constant(Term term, DataType wanted) {
    Expression bound = bind(term, wanted);
    return bound instanceof Literal literal
        ? literal
        : term.location().blame(() -> environment.evaluate(bound));
  }

  /// `wanted` is the type that the term gets if it is a `?`.
  Expression bind(Term term, DataType wanted) {
    return switch (term.form()) {
      case Term.Constant(Literal literal) -> literal;
      case Term.Parameter(int index) -> environment.marks().value(index, wanted);
      case Term.Reference(List<Name> parts) -> reference(parts);
      case Term.Variable(Name name) ->
          term.location()
              .blame(
                  () ->
                      Expressions.literal(
                          Variables.get(environment.context().settings(), name.text())));
      case Term.Call call -> call(call, term);
      case Term.Interval _ ->
          throw term.location()
              .error(
                  ErrorCode.INVALID_STATEMENT,
                  "An INTERVAL can only be added to a time or subtracted from one");
      case Term.Arithmetic(ArithmeticOperator operator) -> arithmetic(operator, term);
      case Term.Comparison(ComparisonOperator operator) ->
          apply(term, both -> readStrings(Expressions.compare(operator, both.get(0), both.get(1))));
      case Term.Cast(DataType type, boolean orNull) ->
          apply(
              term,
              one ->
                  orNull
                      ? Expressions.tryCast(one.getFirst(), type)
                      : Expressions.cast(one.getFirst(), type));
      case Term.Extract(String field) -> apply(term, one -> Calls.extract(field, one.getFirst()));
      case Operator operator -> apply(term, operands -> operate(operator, operands));
    };
  }

  private Expression reference(List<Name> parts) {
    Name name = parts.getFirst();
    if (parts.size() == 1
        && name.asString() != null
        && !environment.context().settings().ansiQuotes()) {
      return Expressions.literal(name.asString());
    }
    Optional<Expression> found = clause.find(parts);
    if (found.isEmpty() && parts.size() == 1 && BARE_FUNCTIONS.contains(Names.key(name.text()))) {
      return name.location().blame(() -> Calls.call(name.text()));
    }
    return found.orElseThrow(() -> Scope.unknown(parts, clause.names()));
  }

  private Expression operate(Operator operator, List<Expression> operands) {
    if (operator == Operator.DEFAULT) {
      throw new SheafException(
          ErrorCode.INVALID_STATEMENT, "DEFAULT can only be a whole value of INSERT ... VALUES");
    }
    Expression first = operands.getFirst();
    Expression last = operands.getLast();
    List<Expression> rest = operands.subList(1, operands.size());
    return switch (operator) {
      case AND -> Expressions.and(operands);
      case OR -> Expressions.or(operands);
      case NOT -> Expressions.not(first);
      case NEGATE -> Expressions.negate(first);
      case CONCATENATE -> Calls.concatenate(first, last);
      case IS_NULL -> Expressions.isNull(first);
      case IS_TRUE, IS_FALSE ->
          Expressions.compare(
              ComparisonOperator.NULL_SAFE_EQUAL,
              Expressions.condition(first),
              operator == Operator.IS_TRUE ? Expression.Literal.TRUE : Expression.Literal.FALSE);
      case BETWEEN -> readStrings(Expressions.between(first, operands.get(1), last));
      case IN -> readStrings(Expressions.in(first, rest));
      case LIKE, ILIKE ->
          Calls.like(
              first, operands.get(1), rest.size() > 1 ? last : null, operator == Operator.ILIKE);
      case CASE -> Expressions.caseWhen(branches(operands), last);
      case CASE_OF -> Expressions.caseOf(first, branches(rest), last);
      case DEFAULT -> throw new AssertionError();
    };
  }

  private static List<Expression.When> branches(List<Expression> pairs) {
    return IntStream.range(0, pairs.size() / 2)
        .mapToObj(pair -> new Expression.When(pairs.get(2 * pair), pairs.get(2 * pair + 1)))
        .toList();
  }

  /// A string that is compared with a date stands for one, so a bad one is an error in the
  /// statement, whether or not any row gets to it.
  private Expression readStrings(Expression test) {
    if (test instanceof Expression.And || test instanceof Expression.Or) {
      return test.mapChildren(this::readStrings);
    }
    ZoneId zone = environment.context().settings().timeZone();
    return test.mapChildren(
        operand ->
            operand
                        instanceof
                        Expression.Cast(
                            Literal(Value.Bytes text, DataType from),
                            DataType to,
                            boolean orNull)
                    && from.isText()
                    && to.physical() != PhysicalType.BYTES
                    && !orNull
                ? new Literal(ValueText.parse(text.text(), to, zone), to)
                : operand);
  }

  private Expression arithmetic(ArithmeticOperator operator, Term term) {
    Term left = term.operands().getFirst();
    Term right = term.operands().getLast();
    boolean adds = operator == ArithmeticOperator.ADD;
    if (right.form() instanceof Term.Interval
        && (adds || operator == ArithmeticOperator.SUBTRACT)) {
      return shift(left, right, adds);
    }
    if (left.form() instanceof Term.Interval && adds) {
      return shift(right, left, true);
    }
    return apply(term, both -> Expressions.arithmetic(operator, both.get(0), both.get(1)));
  }

  private Expression shift(Term time, Term interval, boolean forwards) {
    String unit = ((Term.Interval) interval.form()).unit();
    Expression start = bind(time, DataType.DATETIME);
    Expression amount = bind(interval.operands().getFirst(), DataType.BIGINT);
    return interval
        .location()
        .blame(
            () ->
                forwards
                    ? Calls.addInterval(start, amount, unit)
                    : Calls.subtractInterval(start, amount, unit));
  }

  private Expression call(Term.Call call, Term term) {
    String name = Names.key(call.name().text());
    Optional<AggregateFunction> aggregate = AggregateFunction.named(name);
    if (aggregate.isPresent()) {
      return clause.aggregate(aggregate.get(), term);
    }
    List<Term> operands = term.operands();
    Optional<String> fact = operands.isEmpty() ? sessionFact(name) : Optional.empty();
    if (fact.isPresent()) {
      return Expressions.literal(fact.get());
    }
    if (!Calls.exists(name)) {
      throw unknownFunction(call.name());
    }
    if (call.distinct()) {
      throw term.location()
          .error(ErrorCode.INVALID_STATEMENT, "%s is no aggregate, so it takes no DISTINCT", name);
    }
    if (operands.size() == 2 && operands.getLast().form() instanceof Term.Interval) {
      boolean forwards = name.equals("date_add") || name.equals("adddate");
      if (forwards || name.equals("date_sub") || name.equals("subdate")) {
        return shift(operands.getFirst(), operands.getLast(), forwards);
      }
    }
    List<Term> arguments = new ArrayList<>();
    for (Term operand : operands) {
      if (arguments.isEmpty() && UNIT_FIRST.contains(name) && operand.asName().isPresent()) {
        arguments.add(string(operand.asName().get().text(), operand));
      } else if (name.equals("time_slice")
          && operand.form() instanceof Term.Interval(String unit)) {
        arguments.addAll(List.of(operand.operands().getFirst(), string(unit, operand)));
      } else {
        arguments.add(operand);
      }
    }
    return apply(Term.of(call, arguments, term.location()), bound -> Calls.call(name, bound));
  }

  private static Term string(String text, Term at) {
    return Term.of(new Term.Constant(Expressions.literal(text)), List.of(), at.location());
  }

  private Optional<String> sessionFact(String function) {
    return switch (function) {
      case "database", "schema", "current_database" ->
          Optional.of(environment.context().database());
      case "catalog", "current_catalog" -> Optional.of(CatalogView.NAME);
      case "version" -> Optional.of(environment.context().version());
      default -> Optional.empty();
    };
  }

  private static SheafException unknownFunction(Name name) {
    List<String> known = new ArrayList<>(Calls.names());
    Arrays.stream(AggregateFunction.values()).map(AggregateFunction::sqlName).forEach(known::add);
    return name.location()
        .error(
            ErrorCode.NOT_FOUND,
            "There is no function %s%s",
            name.text(),
            Names.suggest(name.text(), known));
  }

  /// Binds a term's operands, and builds its expression from them.
  private Expression apply(Term term, Function<List<Expression>, Expression> builder) {
    List<Term> terms = term.operands();
    List<Expression> operands = new ArrayList<>(terms.size());
    boolean infers = false;
    for (Term operand : terms) {
      if (operand.form() instanceof Term.Parameter
          && environment.marks() instanceof Marks.Inferred) {
        infers = true;
        operands.add(MarkTypes.placeholder(operands.size()));
      } else {
        operands.add(bind(operand));
      }
    }
    if (infers) {
      Map<Integer, DataType> types =
          term.location().blame(() -> MarkTypes.infer(term.form(), operands, builder));
      types.forEach((position, type) -> operands.set(position, bind(terms.get(position), type)));
    }
    return term.location().blame(() -> builder.apply(operands));
  }
}
