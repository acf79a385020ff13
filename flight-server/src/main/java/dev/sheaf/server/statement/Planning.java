package dev.sheaf.server.statement;

import dev.sheaf.external.FilesResolver;
import dev.sheaf.planner.Planner;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.FileResolver;
import dev.sheaf.planner.plan.BoundStatement;
import dev.sheaf.planner.session.Parameters;
import dev.sheaf.planner.session.PlanningContext;
import dev.sheaf.planner.syntax.ParsedStatement;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.information.NodeFacts;
import dev.sheaf.server.upkeep.Archive;
import java.time.Instant;
import java.time.InstantSource;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/// Plans statements in this node's surroundings.
public final class Planning {
  /// How long a plan stays fresh, at least: long enough for a client's next call, and short enough
  /// that the clock and the files that it saw are still those of the statement.
  private static final long FRESH_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final FilesResolver files;
  private final String version;
  private final NodeFacts facts;
  private final Archive archive;

  private final InstantSource clock;

  public Planning(
      FilesResolver files, String version, NodeFacts facts, Archive archive, InstantSource clock) {
    this.files = files;
    this.version = version;
    this.facts = facts;
    this.archive = archive;
    this.clock = clock;
  }

  boolean isUp(UUID other) {
    return facts.nodes().isUp(other);
  }

  Instant now() {
    return clock.instant();
  }

  /// A statement's plan. Clients ask for a statement's columns before they run it, so this is kept
  /// from the one call to the next, for one execution.
  record Planned(
      BoundStatement statement,
      SessionState state,
      Instant now,
      ObservedCatalog basis,
      long staleAtNanos) {
    boolean holdsFor(Catalog catalog, SessionState current) {
      return System.nanoTime() - staleAtNanos < 0
          && state.equals(current)
          && basis.agreesWith(catalog);
    }
  }

  /// Plans a statement, unless that has been done.
  ///
  /// @param earlier a plan of the same statement and parameters, which is returned if it still
  ///   holds
  Planned plan(
      ParsedStatement parsed,
      Parameters parameters,
      Catalog catalog,
      SessionState state,
      @Nullable Planned earlier) {
    if (earlier != null && earlier.holdsFor(catalog, state)) {
      return earlier;
    }
    return plan(
        parsed,
        parameters,
        catalog,
        state,
        parsed.copiesTableFunction() ? filesOf(state).guessing() : filesOf(state));
  }

  /// Plans a statement again, after its files have turned out to be [Misjudged].
  Planned planWithoutGuessing(
      ParsedStatement parsed, Parameters parameters, Catalog catalog, SessionState state) {
    return plan(parsed, parameters, catalog, state, filesOf(state));
  }

  private Planned plan(
      ParsedStatement parsed,
      Parameters parameters,
      Catalog catalog,
      SessionState state,
      FileResolver resolver) {
    long start = System.nanoTime();
    Instant now = now();
    ObservedCatalog basis = observe(catalog, state, now);
    BoundStatement statement = planner(basis, resolver, state, now).plan(parsed, parameters);
    long end = System.nanoTime();
    // A plan that had to read files through is worth keeping for longer.
    return new Planned(statement, state, now, basis, end + Math.max(FRESH_NANOS, end - start));
  }

  Planner planner(Catalog catalog, SessionState state, Instant now) {
    return planner(observe(catalog, state, now), state, now);
  }

  Planner planner(ObservedCatalog catalog, SessionState state, Instant now) {
    return planner(catalog, filesOf(state), state, now);
  }

  /// Fails if the session's login no longer holds.
  ObservedCatalog observe(Catalog catalog, SessionState state, Instant now) {
    return new ObservedCatalog(catalog, state, facts, archive, now);
  }

  Destinations destinations(Catalog catalog, SessionState state) {
    return new Destinations(observe(catalog, state, now()), state);
  }

  private FilesResolver filesOf(SessionState state) {
    return files.with(
        (path, workspace) -> facts.loads().tallyOfQuery(state.login().userId(), path, workspace));
  }

  private Planner planner(
      CatalogView catalog, FileResolver resolver, SessionState state, Instant now) {
    return new Planner(
        new PlanningContext(
            catalog, resolver, state.catalog(), state.database(), state.settings(), now, version));
  }
}
