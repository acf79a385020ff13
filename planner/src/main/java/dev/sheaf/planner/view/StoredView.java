package dev.sheaf.planner.view;

import dev.sheaf.planner.catalog.Materialization;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.session.Settings;
import dev.sheaf.planner.session.Variables;
import java.time.ZoneId;

/// A materialized view whose stored rows are those of its query as that binds at present.
public record StoredView(View view, ViewShape shape) {
  public long storageId() {
    return view.stored().storage().tableId();
  }

  public long driverId() {
    return view.stored().storage().driverId();
  }

  /// Those with which a view's rows are worked out, whoever asks for that.
  public static Settings settingsOf(View view) {
    ZoneId zone = view.stored().zone();
    return zone.equals(Settings.DEFAULT.timeZone())
        ? Settings.DEFAULT
        : Variables.set(Settings.DEFAULT, "time_zone", zone.getId());
  }

  /// That of the table which is its one leaf, or [Materialization.Storage#NO_TABLE].
  long soleTableId() {
    return shape.readsOneScan() ? driverId() : Materialization.Storage.NO_TABLE;
  }
}
