package dev.sheaf.server.http;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.collect.ImmutableMap;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.server.history.KeptProfile;
import dev.sheaf.server.history.QueryRecord;
import dev.sheaf.server.information.Reports;
import dev.sheaf.server.node.Node;
import dev.sheaf.server.query.QueryProfile;
import dev.sheaf.server.statement.Session;
import io.javalin.config.RoutesConfig;
import io.javalin.http.Context;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/// What the node shows of its queries, its tablets and itself, in forms that SQL has no room for.
record InspectionCalls(Callers callers, Node node) {
  private static final long LONGEST_SECONDS = Duration.ofDays(1).toSeconds();

  /// The id is text, since JavaScript's numbers would round it.
  private record ProfileJson(
      String queryId,
      String user,
      String database,
      String statement,
      String start,
      long nanos,
      String state,
      long rows,
      long peakBytes,
      List<QueryProfile.Operator> operators,
      List<String> notes) {}

  void addTo(RoutesConfig routes) {
    routes.get("/api/profile", this::profile);
    routes.get(Reports.COMPACTION_STATUS, this::rowsets);
    routes.get("/api/timeline", this::timeline);
  }

  private void profile(Context call) {
    Rights rights = callers.sessionOf(call).rights();
    String format = requireNonNullElse(call.queryParam("format"), "text");
    KeptProfile kept =
        node.queries().find(Strings.nullToEmpty(call.queryParam("query_id")), rights);
    QueryRecord query = kept.query();
    switch (format) {
      case "text" -> Replies.text(call, String.join("\n", kept.lines()) + "\n");
      case "json" ->
          Replies.json(
              call,
              new ProfileJson(
                  Long.toString(query.id()),
                  query.user(),
                  query.database(),
                  query.text(),
                  Instant.ofEpochMilli(query.startMillis()).toString(),
                  query.nanos(),
                  query.state(),
                  query.rows(),
                  query.peakBytes(),
                  kept.profile().operators(),
                  kept.profile().notes()));
      default -> throw new SheafException(ErrorCode.INVALID_INPUT, "The format is text or json");
    }
  }

  private void rowsets(Context call) {
    Session session = callers.sessionOf(call);
    String replicas =
        detailOf(SqlCalls.show(session, "SHOW TABLET " + Replies.number(call, "tablet_id")));
    Map<Boolean, List<Map<String, @Nullable String>>> byStaleness =
        SqlCalls.show(session, detailOf(SqlCalls.show(session, replicas))).records().stream()
            .collect(Collectors.partitioningBy(rowset -> "STALE".equals(rowset.get("State"))));
    Replies.json(
        call,
        ImmutableMap.of(
            "rowsets", requireNonNull(byStaleness.get(false)),
            "stale_rowsets", requireNonNull(byStaleness.get(true))));
  }

  private void timeline(Context call) {
    callers.sessionOf(call).rights().require(Privilege.ADMIN, Securable.EVERYTHING);
    Duration time = Duration.ofSeconds(Math.min(LONGEST_SECONDS, Replies.number(call, "seconds")));
    Replies.json(call, node.timeline().ofLast(time));
  }

  private static String detailOf(FirstRows listing) {
    return requireNonNull(listing.records().getFirst().get("DetailCmd"));
  }
}
