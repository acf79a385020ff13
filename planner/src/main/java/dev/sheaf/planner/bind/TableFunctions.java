package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.expr.ComparisonOperator;
import dev.sheaf.exec.expr.Expression.Literal;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.exec.type.Value;
import dev.sheaf.planner.catalog.Address;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.catalog.Report;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Term;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Binds the functions that may stand in FROM.
final class TableFunctions {
  private static final String SERIES = "generate_series";
  private static final String FILES = "files";
  private static final String REJECTED_ROWS = "rejected_rows";

  private final Environment environment;
  private final TermBinder binder;

  TableFunctions(Environment environment) {
    this.environment = environment;
    this.binder = TermBinder.withoutColumns(environment, "a table function");
  }

  Relation bind(Query.TableFunction call) {
    Name name = call.name();
    if (name.is(SERIES)) {
      return new Relation(
          series(call),
          Scope.of(List.of(SERIES), List.of(new Field(SERIES, DataType.BIGINT, true))));
    }
    if (name.is(REJECTED_ROWS)) {
      if (call.arguments().size() != 1 || call.withOrdinality()) {
        throw name.location()
            .error(
                ErrorCode.INVALID_STATEMENT,
                "rejected_rows takes a load's label or id, and nothing else");
      }
      Literal load = binder.constant(call.arguments().getFirst(), DataType.VARCHAR);
      Report report = new Report.OfRejectedRows(ValueText.format(load.value(), load.type()));
      return FromBinder.scan(
          name.location().blame(() -> environment.context().catalog().report(report)),
          List.of(REJECTED_ROWS));
    }
    if (name.is(FILES) || name.is("s3")) {
      if (call.withOrdinality()) {
        throw name.location().error(ErrorCode.INVALID_STATEMENT, "FILES takes no WITH ORDINALITY");
      }
      Map<String, String> properties = properties(call);
      Address.privilegesFor(properties)
          .forEach(each -> environment.rights().require(each, Securable.EVERYTHING));
      ExternalTable table =
          name.location().blame(() -> environment.context().files().resolve(properties));
      return new Relation(
          new Plan.ExternalScan(table, IntStream.range(0, table.fields().size()).boxed().toList()),
          Scope.of(List.of(FILES), table.fields()));
    }
    throw name.location()
        .error(
            ErrorCode.NOT_FOUND,
            "There is no table function %s%s",
            name.text(),
            Names.suggest(name.text(), names()));
  }

  static List<String> names() {
    return Stream.concat(
            Stream.of(FILES, REJECTED_ROWS),
            Arrays.stream(Generator.Kind.values()).map(Generator.Kind::sqlName))
        .toList();
  }

  private Plan series(Query.TableFunction call) {
    Location location = call.name().location();
    List<Literal> arguments =
        call.arguments().stream().map(term -> binder.constant(term, DataType.BIGINT)).toList();
    if (arguments.size() < 2
        || arguments.size() > 3
        || arguments.stream()
            .anyMatch(
                each ->
                    (!each.type().isInteger() || each.type().isWide()) && !each.value().isNull())) {
      throw location.error(
          ErrorCode.TYPE_MISMATCH,
          "generate_series takes integers: a start, an end and maybe a step");
    }
    if (arguments.stream().anyMatch(each -> each.value().isNull())) {
      return new Plan.Series(0, 1, 0);
    }
    Value start = arguments.getFirst().value();
    long step = arguments.size() == 3 ? arguments.getLast().value().asLong() : 1;
    if (step == 0) {
      throw location.error(ErrorCode.INVALID_VALUE, "The step of generate_series cannot be 0");
    }
    BigInteger distance = arguments.get(1).value().asBigInteger().subtract(start.asBigInteger());
    BigInteger count =
        distance.signum() == -Long.signum(step)
            ? BigInteger.ZERO
            : distance.divide(BigInteger.valueOf(step)).add(BigInteger.ONE);
    if (count.bitLength() >= Long.SIZE) {
      throw location.error(ErrorCode.LIMIT_EXCEEDED, "The series has too many rows to count");
    }
    return new Plan.Series(start.asLong(), step, count.longValue());
  }

  /// The arguments are a path, or `"key" = "value"` pairs, or the one and then the others.
  private Map<String, String> properties(Query.TableFunction call) {
    Map<String, String> properties = new LinkedHashMap<>();
    for (Term argument : call.arguments()) {
      boolean isPair = argument.form().equals(new Term.Comparison(ComparisonOperator.EQUAL));
      String key = isPair ? Names.key(text(argument.operands().getFirst())) : "path";
      String value = text(isPair ? argument.operands().getLast() : argument);
      if (properties.put(key.equals("uri") ? "path" : key, value) != null) {
        throw argument
            .location()
            .error(ErrorCode.INVALID_STATEMENT, "FILES is given %s twice", key);
      }
    }
    if (!properties.containsKey("path")) {
      throw call.name()
          .location()
          .error(ErrorCode.INVALID_STATEMENT, "FILES needs a path, as in FILES('sales/*.csv')");
    }
    return properties;
  }

  private String text(Term term) {
    Literal literal = binder.constant(term, DataType.VARCHAR);
    if (!(literal.value() instanceof Value.Bytes text && literal.type().isText())) {
      throw term.location()
          .error(ErrorCode.TYPE_MISMATCH, "FILES takes strings that are written out");
    }
    return text.text();
  }
}
