package dev.sheaf.planner.bind;

import dev.sheaf.exec.aggregate.AggregateFunction;
import dev.sheaf.exec.aggregate.AggregateSignature;
import dev.sheaf.exec.expr.Calls;
import dev.sheaf.exec.function.Declaration;
import dev.sheaf.exec.window.WindowFunction;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/// One way to call a function, as SHOW FULL FUNCTIONS lists it.
record FunctionListing(String name, String usage, String result, String kind, String description) {
  /// In order of name, with each alias on its own.
  static List<FunctionListing> all() {
    List<FunctionListing> all = new ArrayList<>();
    for (Declaration scalar : Calls.declarations()) {
      for (String name : scalar.names()) {
        all.add(
            new FunctionListing(
                name, scalar.usage(), scalar.result(), "Scalar", scalar.description()));
      }
    }
    for (AggregateFunction function : AggregateFunction.values()) {
      for (String name : function.names()) {
        for (AggregateSignature form : function.signatures()) {
          all.add(
              new FunctionListing(
                  name, form.usage(name), form.result(), "Aggregate", function.doc()));
        }
      }
    }
    for (WindowFunction window : WindowFunction.values()) {
      all.add(
          new FunctionListing(
              window.sqlName(), window.usage(), window.returns(), "Window", window.description()));
    }
    for (Generator.Kind table : Generator.Kind.values()) {
      all.add(
          new FunctionListing(
              table.sqlName(), table.usage(), "TABLE", "Table", table.description()));
    }
    all.sort(Comparator.comparing(FunctionListing::name));
    return all;
  }
}
