package dev.sheaf.planner.plan;

import dev.sheaf.exec.type.Field;
import java.util.List;

/// A query, ready to run.
///
/// @param fragments each but the last sends its rows to one [Plan.Exchange] of a later one. The
///   last gives the result; it is parallel only in a write, which takes rows from all threads
/// @param fields the result's columns
public record QueryPlan(List<Fragment> fragments, List<Field> fields) {
  public Fragment root() {
    return fragments.getLast();
  }
}
