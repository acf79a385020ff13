package dev.sheaf.planner.view;

import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.View;
import java.util.List;
import java.util.Optional;

/// A catalog that keeps the rows of materialized views.
public interface ViewCatalog extends CatalogView {
  boolean hasStoredViews();

  /// Those that read a table, whoever may see them.
  List<StoredView> storedViews(long tableId);

  /// The views that follow a table's writes, whoever may see them.
  List<View> followersOf(Table table);

  /// Empty if the view's query no longer binds.
  Optional<ViewShape> shapeOf(View view);

  /// A plan that has asked for this holds only for this version of the catalog.
  ///
  /// @param sources the external tables as the query has found them
  Contents contentsOf(StoredView view, StandIns sources);

  /// What a view holds, by the ids of its slices.
  interface Contents {
    Table storage();

    /// Whether the slice has just what its tables would give.
    boolean isFresh(long slice);

    boolean hasRetractions(long slice);
  }
}
