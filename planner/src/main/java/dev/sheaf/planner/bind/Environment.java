package dev.sheaf.planner.bind;

import dev.sheaf.exec.value.StatementTime;
import dev.sheaf.planner.optimize.Constants;
import dev.sheaf.planner.optimize.Optimizer;
import dev.sheaf.planner.session.PlanningContext;

/// What all the binders of one statement share.
record Environment(PlanningContext context, Constants constants, Marks marks) {
  Environment(PlanningContext context, Marks marks) {
    this(
        context,
        new Constants(new StatementTime(context.settings().timeZone(), context.now())),
        marks);
  }

  Environment withMarks(Marks other) {
    return new Environment(context, constants, other);
  }

  Optimizer optimizer() {
    return new Optimizer(context.settings(), constants);
  }

  CatalogNames catalog() {
    return new CatalogNames(context.catalog(), context.database());
  }
}
