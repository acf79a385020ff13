package dev.sheaf.planner.bind;

import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.exec.expr.ArithmeticOperator;
import dev.sheaf.exec.expr.Calls;
import dev.sheaf.exec.expr.Expression;
import dev.sheaf.exec.expr.Expression.Column;
import dev.sheaf.exec.expr.Expressions;
import dev.sheaf.exec.expr.NestedExpressions;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.type.Field;
import dev.sheaf.planner.catalog.Names;
import dev.sheaf.planner.plan.Columns;
import dev.sheaf.planner.plan.Plan;
import dev.sheaf.planner.syntax.Location;
import dev.sheaf.planner.syntax.Name;
import dev.sheaf.planner.syntax.Query;
import dev.sheaf.planner.syntax.Term;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// A call in FROM of UNNEST or a function like it, which makes rows out of each row before it.
///
/// @param outer whether the name ends in `_outer`, which keeps a row that gives none
record Generator(
    Kind kind, boolean outer, Query.TableFunction call, @Nullable Name alias, List<Name> columns) {

  enum Kind {
    UNNEST("unnest", "ARRAY, ...", "A row for each position of the longest array."),
    EXPLODE("col", "ARRAY", "A row for each element."),
    POSEXPLODE("col", "ARRAY", "A row for each element, after its position from 0."),
    EXPLODE_MAP("key", "MAP", "A row for each key and its value."),
    EXPLODE_SPLIT("col", "VARCHAR, VARCHAR", "A row for each part between the delimiters."),
    EXPLODE_NUMBERS("col", "BIGINT", "So many rows, numbered from 0."),
    EXPLODE_BITMAP("col", "BITMAP", "A row for each member."),
    UNNEST_BITMAP("unnest_bitmap", "BITMAP", "A row for each member."),
    EXPLODE_JSON_ARRAY_INT("col", "JSON", "A row for each element, as a BIGINT."),
    EXPLODE_JSON_ARRAY_DOUBLE("col", "JSON", "A row for each element, as a DOUBLE."),
    EXPLODE_JSON_ARRAY_STRING("col", "JSON", "A row for each element, as a VARCHAR."),
    EXPLODE_JSON_ARRAY_JSON("col", "JSON", "A row for each element."),
    JSON_EACH("key", "JSON", "A row for each key of an object, with its value."),
    GENERATE_SERIES(
        "generate_series", "BIGINT, BIGINT [, BIGINT]", "The numbers from a start to an end.");

    private final String column;
    private final String parameters;
    private final String description;

    Kind(String column, String parameters, String description) {
      this.column = column;
      this.parameters = parameters;
      this.description = description;
    }

    String usage() {
      return sqlName() + "(" + parameters + ")";
    }

    String description() {
      return description;
    }

    String sqlName() {
      return Names.key(name());
    }
  }

  /// An array to unnest, and the name of its elements.
  private record Input(Expression array, String name) {}

  static Optional<Generator> of(Query.Relation relation) {
    Query.Aliased aliased = relation instanceof Query.Aliased named ? named : null;
    if (!((aliased == null ? relation : aliased.relation()) instanceof Query.TableFunction call)) {
      return Optional.empty();
    }
    String name = Names.key(call.name().text());
    for (Kind kind : Kind.values()) {
      boolean outer = name.equals(kind.sqlName() + "_outer");
      if ((outer || name.equals(kind.sqlName())) && !isPlainSeries(call)) {
        return Optional.of(
            aliased == null
                ? new Generator(kind, outer, call, null, List.of())
                : new Generator(kind, outer, call, aliased.alias(), aliased.columns()));
      }
    }
    return Optional.empty();
  }

  /// One with constant bounds needs no array, and may be of any length.
  private static boolean isPlainSeries(Query.TableFunction call) {
    Predicate<Term> varies =
        term -> term.form() instanceof Term.Reference || term.form() instanceof Term.Subquery;
    return call.name().is(Kind.GENERATE_SERIES.sqlName())
        && !call.withOrdinality()
        && call.arguments().stream().noneMatch(argument -> argument.anyMatch(varies));
  }

  /// Each of `rows` once for each row that it generates, with that row's columns added.
  Relation appendTo(Relation rows, boolean keepsAll, Environment environment) {
    Location location = call.name().location();
    Deferred deferred = new Deferred(rows.scope());
    TermBinder binder = new TermBinder(environment, new Clause.OverRows(deferred, "FROM"));
    List<Expression> arguments = call.arguments().stream().map(binder::bind).toList();
    List<Input> inputs = location.blame(() -> inputs(arguments));
    Stage stage = new Stage(environment, deferred, rows.plan());
    List<Integer> arrays =
        stage.positions(stage.resolve(inputs.stream().map(Input::array).toList(), location));

    List<Expression> values = new ArrayList<>();
    List<String> names = new ArrayList<>();
    for (Input input : inputs) {
      DataType element = input.array().type().fields().getFirst().type();
      values.add(new Column(stage.width() + values.size(), element));
      names.add(input.name());
    }
    Expression ordinal = new Column(stage.width() + values.size(), DataType.BIGINT);
    if (kind == Kind.JSON_EACH) {
      Expression entry = values.removeFirst();
      names = new ArrayList<>(List.of("key", "value"));
      names.forEach(field -> values.add(NestedExpressions.field(entry, field)));
    } else if (kind == Kind.POSEXPLODE) {
      values.addFirst(
          Expressions.arithmetic(ArithmeticOperator.SUBTRACT, ordinal, Expressions.literal(1)));
      names.addFirst("pos");
    }
    if (call.withOrdinality()) {
      values.add(ordinal);
      names.add("ordinality");
    }
    List<Expression> output = Columns.between(0, rows.scope().size(), rows.scope().types());
    output.addAll(values);
    return new Relation(
        new Plan.Project(new Plan.Unnest(stage.plan(), arrays, outer || keepsAll), output),
        rows.scope().followedBy(scope(names, values)));
  }

  /// An alias with no list of columns also stands for a lone column.
  private Scope scope(List<String> names, List<Expression> values) {
    List<Field> fields = new ArrayList<>();
    values.forEach(value -> fields.add(new Field(names.get(fields.size()), value.type(), true)));
    Scope scope = Scope.of(List.of(), fields).renamed(alias == null ? call.name() : alias, columns);
    if (alias == null || !columns.isEmpty() || fields.size() > 1) {
      return scope;
    }
    Scope.Entry only = scope.entries().getFirst();
    return new Scope(
        List.of(
            only,
            new Scope.Entry(
                only.qualifier(), alias.text(), only.column(), Scope.Visibility.UNLISTED)),
        scope.types());
  }

  private List<Input> inputs(List<Expression> arguments) {
    if (arguments.isEmpty()) {
      throw mismatch("needs an argument");
    }
    List<Input> inputs = new ArrayList<>();
    for (Expression collection : collections(arguments)) {
      switch (collection.type().kind()) {
        case ARRAY -> inputs.add(new Input(collection, kind.column));
        case NULL ->
            inputs.add(
                new Input(
                    Expressions.cast(collection, DataType.array(DataType.NULL)), kind.column));
        case MAP -> {
          inputs.add(new Input(Calls.call("map_keys", collection), "key"));
          inputs.add(new Input(Calls.call("map_values", collection), "value"));
        }
        default -> throw mismatch("takes arrays and maps, not " + collection.type());
      }
    }
    return inputs;
  }

  private List<Expression> collections(List<Expression> arguments) {
    Expression one = Expressions.literal(1);
    return switch (kind) {
      case UNNEST, EXPLODE, POSEXPLODE, EXPLODE_MAP -> arguments;
      case EXPLODE_SPLIT -> List.of(Calls.call("split", arguments));
      case EXPLODE_BITMAP, UNNEST_BITMAP -> List.of(Calls.call("bitmap_to_array", arguments));
      case JSON_EACH -> List.of(Calls.call("json_entries", arguments));
      case EXPLODE_NUMBERS -> {
        Expression last = Expressions.arithmetic(ArithmeticOperator.SUBTRACT, only(arguments), one);
        yield List.of(Calls.call("array_generate", Expressions.literal(0), last, one));
      }
      case GENERATE_SERIES -> {
        if (arguments.size() != 2 && arguments.size() != 3) {
          throw mismatch("takes integers: a start, an end and maybe a step");
        }
        Expression step = arguments.size() == 3 ? arguments.getLast() : one;
        yield List.of(Calls.call("array_generate", arguments.get(0), arguments.get(1), step));
      }
      case EXPLODE_JSON_ARRAY_INT -> jsonArray(arguments, DataType.BIGINT);
      case EXPLODE_JSON_ARRAY_DOUBLE -> jsonArray(arguments, DataType.DOUBLE);
      case EXPLODE_JSON_ARRAY_STRING -> jsonArray(arguments, DataType.VARCHAR);
      case EXPLODE_JSON_ARRAY_JSON -> jsonArray(arguments, DataType.JSON);
    };
  }

  private List<Expression> jsonArray(List<Expression> arguments, DataType element) {
    Expression json = Expressions.cast(only(arguments), DataType.JSON);
    return List.of(Expressions.cast(json, DataType.array(element)));
  }

  private Expression only(List<Expression> arguments) {
    if (arguments.size() != 1) {
      throw mismatch("takes one argument");
    }
    return arguments.getFirst();
  }

  private SheafException mismatch(String problem) {
    return new SheafException(ErrorCode.TYPE_MISMATCH, kind.sqlName() + " " + problem);
  }
}
