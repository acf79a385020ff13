package dev.sheaf.server.statement;

import dev.sheaf.server.statement.Planning.Planned;
import java.lang.ref.SoftReference;
import org.jspecify.annotations.Nullable;

/// A plan that waits for its one execution. It refers to a whole version of the catalog, and its
/// client may never come back, so the heap may take it away.
final class UnusedPlan {
  private final SoftReference<@Nullable Planned> plan;

  UnusedPlan(@Nullable Planned plan) {
    this.plan = new SoftReference<>(plan);
  }

  synchronized @Nullable Planned take() {
    Planned taken = plan.get();
    plan.clear();
    return taken;
  }
}
