package dev.sheaf.server.view;

import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.Planner;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.session.PlanningContext;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.view.StoredView;
import dev.sheaf.planner.view.ViewShape;
import dev.sheaf.server.catalog.Catalog;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// A materialized view, and what came of binding its query.
public final class BoundView {
  private final View view;
  private final List<Predicate<Catalog>> answers = new ArrayList<>();
  private @Nullable ViewShape shape;
  private @Nullable SheafException failure;

  BoundView(View view, Catalog catalog, String version) {
    this.view = view;
    // The same on every node, so that all find the same fingerprint.
    PlanningContext context =
        new PlanningContext(
            new OwnersSight(
                catalog, catalog.rightsOf(view.ownerId()), view.stored().sources(), answers),
            _ -> {
              throw ViewShape.refusal("read files");
            },
            "",
            view.currentDatabase(),
            Settings.DEFAULT,
            Instant.EPOCH,
            version);
    try {
      this.shape = new Planner(context).shapeOf(view);
    } catch (RuntimeException e) {
      this.failure = SheafException.from(e);
    }
  }

  public View view() {
    return view;
  }

  /// Empty if its query no longer binds.
  public Optional<ViewShape> shape() {
    return Optional.ofNullable(shape);
  }

  public Optional<SheafException> failure() {
    return Optional.ofNullable(failure);
  }

  /// Empty unless it has storage for the rows that its query now gives.
  public Optional<StoredView> stored() {
    return shape()
        .filter(
            bound ->
                view.storageId().isPresent()
                    && bound.fingerprint() == view.stored().storage().fingerprint())
        .map(bound -> new StoredView(view, bound));
  }

  /// Whether it would bind alike in a catalog with the same rights.
  boolean holdsFor(View other, Catalog catalog) {
    return view.equals(other) && answers.stream().allMatch(answer -> answer.test(catalog));
  }
}
