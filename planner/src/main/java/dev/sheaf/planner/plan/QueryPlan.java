package dev.sheaf.planner.plan;

import dev.sheaf.exec.type.Field;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/// A query, ready to run.
///
/// @param fragments each but the last sends its rows to one [Plan.Exchange] of a later one. The
///   last gives the result; it is parallel only in a write, which takes rows from all threads
/// @param fields the result's columns
/// @param estimates makes a function from each operator to the rows that it is thought to give
public record QueryPlan(
    List<Fragment> fragments, List<Field> fields, Supplier<ToDoubleFunction<Plan>> estimates) {
  public Fragment root() {
    return fragments.getLast();
  }
}
