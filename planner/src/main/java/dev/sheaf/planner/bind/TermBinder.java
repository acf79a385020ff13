package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.expr.Calls;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.expr.NestedExpressions;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.PhysicalType;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.session.Variables;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Term;
import dev.sheaf.planner.syntax.Term.Operator;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Turns the terms of one clause into typed expressions.
final class TermBinder {
  /// Functions that SQL calls without parentheses.
  private static final Set<String> BARE_FUNCTIONS =
      Set.of("current_date", "current_time", "current_timestamp", "localtime", "localtimestamp");

  private final Environment environment;
  private final Clause clause;

  TermBinder(Environment environment, Clause clause) {
    this.environment = environment;
    this.clause = clause;
  }

  static TermBinder withoutColumns(Environment environment, String title) {
    return new TermBinder(environment.alone(), new Clause.WithoutColumns(null, title));
  }

  Environment environment() {
    return environment;
  }

  Clause clause() {
    return clause;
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
    environment.expansion().enterTerm(term.location());
    Expression bound = build(term, wanted);
    environment.expansion().leaveTerm();
    return bound;
  }

  /// Whether the name means something here or in an enclosing query.
  boolean sees(List<Name> reference) {
    Enclosing enclosing = environment.enclosing();
    return clause.find(reference).isPresent() || (enclosing != null && enclosing.sees(reference));
  }

  /// What is computed by an operator of its own has one value for a row, not one for an element.
  void refuseLambdaParameters(Term term, String what) {
    if (clause instanceof Clause.InLambda) {
      refuseLambdaParameters(term, what, List.of());
    }
  }

  /// The parameters of the lambdas inside hide those of the same names around them.
  private void refuseLambdaParameters(Term term, String what, List<Name> hiding) {
    if (term.form() instanceof Term.Reference(List<Name> parts)
        && clause.isLambdaParameter(parts.subList(0, 1))
        && hiding.stream().noneMatch(inner -> inner.is(parts.getFirst().text()))) {
      throw lambdaParameterIn(what, parts.getFirst());
    }
    List<Name> inside =
        term.form() instanceof Term.Lambda(List<Name> own)
            ? Stream.concat(hiding.stream(), own.stream()).toList()
            : hiding;
    term.operands().forEach(operand -> refuseLambdaParameters(operand, what, inside));
  }

  static SheafException lambdaParameterIn(String what, Name parameter) {
    return parameter
        .location()
        .error(
            ErrorCode.INVALID_STATEMENT,
            "%s cannot read %s, which is the parameter of a lambda",
            what,
            parameter.text());
  }

  private Expression build(Term term, DataType wanted) {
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
      case Term.Call call -> new CallBinder(this).bind(call, term);
      case Term.Subquery subquery -> SubqueryPart.bind(this, subquery, term);
      case Term.Member(Name field) ->
          apply(term, one -> NestedExpressions.field(one.getFirst(), field.text()));
      case Term.Lambda _ ->
          throw term.location()
              .error(ErrorCode.INVALID_STATEMENT, "A call takes at most one lambda");
      case Term.Comparison(ComparisonOperator operator) when startsWithRow(term) ->
          compareRows(operator, term);
      case Operator operator when operator == Operator.IN && startsWithRow(term) ->
          compareRows(ComparisonOperator.EQUAL, term);
      case Operator operator when operator == Operator.ARRAY ->
          apply(term, NestedExpressions::array);
      case Operator operator when operator == Operator.MAP -> apply(term, NestedExpressions::map);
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
    for (int end = parts.size(); end > 0; end--) {
      Optional<Expression> found = find(parts.subList(0, end));
      if (found.isPresent() && (end == parts.size() || found.get().type().isNested())) {
        Expression value = found.get();
        for (Name field : parts.subList(end, parts.size())) {
          Expression struct = value;
          value = field.location().blame(() -> NestedExpressions.field(struct, field.text()));
        }
        return value;
      }
    }
    if (parts.size() == 1 && BARE_FUNCTIONS.contains(Names.key(name.text()))) {
      return name.location().blame(() -> Calls.call(name.text()));
    }
    throw Scope.unknown(parts, clause.names());
  }

  private Optional<Expression> find(List<Name> reference) {
    Optional<Expression> found = clause.find(reference);
    Enclosing enclosing = environment.enclosing();
    return found.isPresent() || enclosing == null ? found : enclosing.find(reference);
  }

  private static boolean startsWithRow(Term term) {
    return term.operands().getFirst().form() == Operator.ROW;
  }

  /// Whether the first operand compares so with any of the others.
  private Expression compareRows(ComparisonOperator operator, Term term) {
    List<Expression> left = term.operands().getFirst().operands().stream().map(this::bind).toList();
    List<Expression> tests = new ArrayList<>();
    for (Term row : term.operands().subList(1, term.operands().size())) {
      List<Expression> right = new ArrayList<>();
      for (Term value : row.rowValues()) {
        right.add(bind(value, left.get(Math.min(right.size(), left.size() - 1)).type()));
      }
      tests.add(
          row.location().blame(() -> readStrings(RowComparisons.compare(operator, left, right))));
    }
    return Expressions.or(tests);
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
      case SUBSCRIPT -> NestedExpressions.subscript(first, last);
      case ARROW -> Calls.call("json_query", first, last);
      case AT_TIME_ZONE -> atTimeZone(first, last);
      case ROW ->
          throw new SheafException(
              ErrorCode.INVALID_STATEMENT,
              "A list of values can only be compared with another; row(...) makes a struct");
      case DEFAULT, ARRAY, MAP -> throw new AssertionError();
    };
  }

  /// An instant becomes the zone's wall clock, and a wall clock in the zone becomes an instant.
  private static Expression atTimeZone(Expression time, Expression zone) {
    return Calls.call("timezone", zone, time);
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

  Expression shift(Term time, Term interval, boolean forwards) {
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

  /// Binds a term's operands, and builds its expression from them.
  Expression apply(Term term, Function<List<Expression>, Expression> builder) {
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
