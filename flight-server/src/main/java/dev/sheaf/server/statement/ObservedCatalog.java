package dev.sheaf.server.statement;

import dev.sheaf.planner.catalog.CatalogDefinition;
import dev.sheaf.planner.catalog.CatalogView;
import dev.sheaf.planner.catalog.ExternalCatalog;
import dev.sheaf.planner.catalog.ExternalTable;
import dev.sheaf.planner.catalog.Locations;
import dev.sheaf.planner.catalog.Privilege;
import dev.sheaf.planner.catalog.Report;
import dev.sheaf.planner.catalog.Rights;
import dev.sheaf.planner.catalog.Securable;
import dev.sheaf.planner.catalog.Table;
import dev.sheaf.planner.catalog.TableDefinition;
import dev.sheaf.planner.catalog.TableStatistics;
import dev.sheaf.planner.catalog.View;
import dev.sheaf.planner.view.StandIns;
import dev.sheaf.planner.view.StoredView;
import dev.sheaf.planner.view.ViewCatalog;
import dev.sheaf.planner.view.ViewShape;
import dev.sheaf.server.catalog.Catalog;
import dev.sheaf.server.catalog.Clearance;
import dev.sheaf.server.catalog.TableState;
import dev.sheaf.server.information.InformationSchema;
import dev.sheaf.server.information.NodeFacts;
import dev.sheaf.server.information.Reports;
import dev.sheaf.server.information.Surroundings;
import dev.sheaf.server.upkeep.Archive;
import dev.sheaf.server.view.BoundView;
import dev.sheaf.server.view.ViewContents;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;

/// The catalog as a user sees it. It remembers what was asked of it, and so can tell whether a plan
/// that was made from it holds for a later version, and which rights that rests on.
final class ObservedCatalog implements ViewCatalog {
  private final Shared shared;
  private final Catalog catalog;
  private final Rights rights;

  /// What the session's own sight has in common with those of its views' owners.
  private record Shared(
      Catalog catalog,
      SessionState session,
      NodeFacts facts,
      Archive archive,
      Instant now,
      List<Predicate<Catalog>> answers,
      Set<Clearance.Held> held,
      AtomicBoolean isConcealed) {}

  ObservedCatalog(
      Catalog catalog, SessionState session, NodeFacts facts, Archive archive, Instant now) {
    this(
        new Shared(
            catalog,
            session,
            facts,
            archive,
            now,
            new ArrayList<>(),
            ConcurrentHashMap.newKeySet(),
            new AtomicBoolean()),
        catalog.rightsOf(session.login()));
    var _ = ask(version -> version.access().revision());
  }

  private ObservedCatalog(Shared shared, Rights rights) {
    this.shared = shared;
    this.catalog = shared.catalog;
    this.rights = rights.userId() == Rights.ROOT_ID ? rights : new Observed(rights);
  }

  boolean agreesWith(Catalog later) {
    for (Predicate<Catalog> answer : shared.answers) {
      if (!answer.test(later)) {
        return false;
      }
    }
    return shared.held.stream()
        .allMatch(each -> later.rightsOf(each.userId()).holds(each.privilege(), each.on()));
  }

  /// The rights that have been relied on so far.
  Clearance clearance() {
    return new Clearance(
        shared.session.login(),
        catalog.access().revision(),
        Set.copyOf(shared.held),
        shared.isConcealed.get());
  }

  @Override
  public void conceal() {
    shared.isConcealed.set(true);
  }

  @Override
  public String lastQueryId() {
    return ask(_ -> shared.facts.queries().lastOf(shared.session.id()));
  }

  @Override
  public Rights rights() {
    return rights;
  }

  @Override
  public Rights caller() {
    return seenBy(shared.session.login().userId()).rights();
  }

  @Override
  public CatalogView seenBy(long ownerId) {
    return ownerId == rights.userId()
        ? this
        : new ObservedCatalog(shared, catalog.rightsOf(ownerId));
  }

  @Override
  public List<String> databaseNames() {
    var _ = ask(Catalog::databaseNames);
    return InformationSchema.databaseNames(catalog).stream()
        .filter(name -> InformationSchema.is(name) || rights.sees(Securable.of(name)))
        .toList();
  }

  @Override
  public List<String> tableNames(String database) {
    return InformationSchema.is(database)
        ? InformationSchema.tableNames()
        : visible(database, ask(version -> version.tableNames(database)));
  }

  @Override
  public Optional<Table> table(String database, String name) {
    return ask(version -> version.table(database, name))
        .filter(table -> rights.sees(Securable.of(table)));
  }

  @Override
  public List<String> viewNames(String database) {
    return visible(database, ask(version -> version.viewNames(database)));
  }

  @Override
  public Optional<View> view(String database, String name) {
    return ask(version -> version.view(database, name))
        .filter(view -> rights.sees(Securable.of(view)));
  }

  @Override
  public Optional<ExternalTable> systemTable(String database, String name) {
    return InformationSchema.is(database)
        ? InformationSchema.table(name, surroundings())
        : Optional.empty();
  }

  /// Not remembered: no answer rests on it.
  @Override
  public Optional<TableStatistics> statistics(Table table) {
    return catalog
        .tableState(table.id())
        .filter(_ -> table.asOf() == null)
        .map(TableState::statistics);
  }

  /// A plan that reads by bucket holds only while no row has strayed.
  @Override
  public Optional<Locations> locations() {
    if (catalog.cluster().members().size() < 2) {
      return Optional.empty();
    }
    var _ = ask(Catalog::index);
    return Optional.of(
        new TabletLocations(
            catalog,
            shared.facts.node(),
            shared.facts.nodes()::isUp,
            table -> shared.archive.stateOf(catalog, table)));
  }

  @Override
  public Table asOf(Table table, Instant time) {
    var _ = ask(Catalog::index);
    TableState past = shared.archive.stateAt(catalog, table.id(), time);
    Instant horizon = shared.now.minus(table.definition().options().history());
    if (time.isBefore(horizon)) {
      throw Archive.tooEarly(table, horizon);
    }
    TableDefinition named = past.definition().with(draft -> draft.name = table.definition().name());
    return new Table(table.id(), table.database(), named, past.table().partitions(), time);
  }

  @Override
  public List<CatalogDefinition> externalCatalogs() {
    return catalog.access().catalogsSeenWith(rights);
  }

  @Override
  public ExternalCatalog connect(CatalogDefinition external) {
    return shared.facts.connectors().connect(external);
  }

  @Override
  public boolean hasStoredViews() {
    return !catalog.coverages().isEmpty();
  }

  @Override
  public List<StoredView> storedViews(long tableId) {
    return shared.facts.views().reading(catalog, tableId);
  }

  @Override
  public List<View> followersOf(Table table) {
    return ask(
        version ->
            version
                .database(table.database())
                .map(found -> found.followersOf(table.definition().name()))
                .orElse(List.of()));
  }

  @Override
  public Optional<ViewShape> shapeOf(View view) {
    return shared
        .facts
        .views()
        .find(catalog, view.database(), view.name())
        .flatMap(BoundView::shape);
  }

  @Override
  public Contents contentsOf(StoredView view, StandIns sources) {
    var _ = ask(Catalog::index);
    return new ViewContents(view, catalog, sources);
  }

  @Override
  public ExternalTable report(Report report) {
    return new Reports(surroundings()).of(report);
  }

  private Surroundings surroundings() {
    var _ = ask(Catalog::index);
    Rights unobserved = catalog.rightsOf(rights.userId());
    // Asked of the others, so that the work ends if the user stops being an administrator.
    var _ = rights.isAdmin();
    return new Surroundings(
        catalog.visibleWith(unobserved),
        unobserved,
        shared.session.settings(),
        shared.facts,
        catalog);
  }

  private List<String> visible(String database, List<String> names) {
    return names.stream().filter(name -> rights.sees(Securable.of(database, name))).toList();
  }

  private <T> T ask(Function<Catalog, T> question) {
    T answer = question.apply(catalog);
    shared.answers.add(later -> answer.equals(question.apply(later)));
    return answer;
  }

  private final class Observed implements Rights {
    private final Rights actual;

    Observed(Rights actual) {
      this.actual = actual;
    }

    @Override
    public long userId() {
      return actual.userId();
    }

    @Override
    public String userName() {
      return actual.userName();
    }

    @Override
    public boolean holds(Privilege privilege, Securable on) {
      boolean holds = actual.holds(privilege, on);
      if (holds) {
        shared.held.add(new Clearance.Held(userId(), privilege, on));
      }
      return holds;
    }

    @Override
    public boolean sees(Securable on) {
      return actual.sees(on);
    }
  }
}
