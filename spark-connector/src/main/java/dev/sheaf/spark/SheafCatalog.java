package dev.sheaf.spark;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import java.util.Map;
import java.util.Optional;
import org.apache.arrow.vector.types.pojo.Schema;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.analysis.NonEmptyNamespaceException;
import org.apache.spark.sql.catalyst.analysis.TableAlreadyExistsException;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.NamespaceChange;
import org.apache.spark.sql.connector.catalog.StagedTable;
import org.apache.spark.sql.connector.catalog.StagingTableCatalog;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableChange;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;
import org.jspecify.annotations.Nullable;

/** A server as one of Spark's catalogs. Its namespaces are the databases. */
@SuppressWarnings("deprecation") // Every Spark 4 falls back on the methods that take a StructType.
public final class SheafCatalog implements StagingTableCatalog, SupportsNamespaces {
  static final String FIRST_DATABASE = "main";

  private String name = "";
  private @Nullable Client client;

  @Override
  public void initialize(String name, CaseInsensitiveStringMap options) {
    this.name = name;
    this.client = new Client(Options.of(options));
  }

  @Override
  public String name() {
    return name;
  }

  @Override
  public String[] defaultNamespace() {
    return new String[] {FIRST_DATABASE};
  }

  @Override
  public Identifier[] listTables(String[] namespace) throws NoSuchNamespaceException {
    return client().names("SHOW TABLES FROM " + existing(namespace)).stream()
        .map(table -> Identifier.of(namespace, table))
        .toArray(Identifier[]::new);
  }

  @Override
  public Table loadTable(Identifier identifier) throws NoSuchTableException {
    Optional<Schema> schema =
        identifier.namespace().length == 1
            ? client().describe(nameOf(identifier).toSql())
            : Optional.empty();
    StructType columns =
        Types.toSpark(schema.orElseThrow(() -> new NoSuchTableException(identifier)).getFields());
    return new SheafTable(client(), nameOf(identifier), columns, null);
  }

  @Override
  public Table createTable(
      Identifier identifier,
      StructType schema,
      Transform[] partitioning,
      Map<String, String> properties)
      throws TableAlreadyExistsException {
    if (tableExists(identifier)) {
      throw new TableAlreadyExistsException(identifier);
    }
    client().update(Definitions.create(nameOf(identifier), schema, partitioning, properties));
    return new SheafTable(client(), nameOf(identifier), schema, null);
  }

  @Override
  public StagedTable stageCreate(
      Identifier identifier,
      StructType schema,
      Transform[] partitioning,
      Map<String, String> properties)
      throws TableAlreadyExistsException {
    if (tableExists(identifier)) {
      throw new TableAlreadyExistsException(identifier);
    }
    return stage(identifier, schema, partitioning, properties, false);
  }

  @Override
  public StagedTable stageReplace(
      Identifier identifier,
      StructType schema,
      Transform[] partitioning,
      Map<String, String> properties)
      throws NoSuchTableException {
    if (!tableExists(identifier)) {
      throw new NoSuchTableException(identifier);
    }
    return stage(identifier, schema, partitioning, properties, true);
  }

  @Override
  public StagedTable stageCreateOrReplace(
      Identifier identifier,
      StructType schema,
      Transform[] partitioning,
      Map<String, String> properties) {
    return stage(identifier, schema, partitioning, properties, true);
  }

  @Override
  public Table alterTable(Identifier identifier, TableChange... changes)
      throws NoSuchTableException {
    client().update(Definitions.alter(nameOf(identifier), changes));
    return loadTable(identifier);
  }

  @Override
  public boolean dropTable(Identifier identifier) {
    return drop(identifier, "");
  }

  @Override
  public boolean purgeTable(Identifier identifier) {
    return drop(identifier, " FORCE");
  }

  @Override
  public void renameTable(Identifier from, Identifier to) {
    if (to.namespace().length > 0
        && !nameOf(to).database().equalsIgnoreCase(nameOf(from).database())) {
      throw new UnsupportedOperationException("A table cannot move to another database");
    }
    client().update("ALTER TABLE " + nameOf(from).toSql() + " RENAME " + Sql.name(to.name()));
  }

  @Override
  public String[][] listNamespaces() {
    return client().names("SHOW DATABASES").stream()
        .map(database -> new String[] {database})
        .toArray(String[][]::new);
  }

  @Override
  public String[][] listNamespaces(String[] namespace) throws NoSuchNamespaceException {
    if (namespace.length == 0) {
      return listNamespaces();
    }
    existing(namespace);
    return new String[0][];
  }

  @Override
  public boolean namespaceExists(String[] namespace) {
    return namespace.length == 1
        && client().names("SHOW DATABASES").stream().anyMatch(namespace[0]::equalsIgnoreCase);
  }

  @Override
  public Map<String, String> loadNamespaceMetadata(String[] namespace)
      throws NoSuchNamespaceException {
    existing(namespace);
    return Map.of();
  }

  @Override
  public void createNamespace(String[] namespace, Map<String, String> metadata) {
    client().update("CREATE DATABASE " + Sql.name(database(namespace)));
  }

  @Override
  public void alterNamespace(String[] namespace, NamespaceChange... changes) {
    throw new UnsupportedOperationException("A database has no properties");
  }

  @Override
  public boolean dropNamespace(String[] namespace, boolean cascade)
      throws NoSuchNamespaceException, NonEmptyNamespaceException {
    if (!cascade && listTables(namespace).length > 0) {
      throw new NonEmptyNamespaceException(namespace);
    }
    client().update("DROP DATABASE " + existing(namespace));
    return true;
  }

  private StagedTable stage(
      Identifier identifier,
      StructType schema,
      Transform[] partitioning,
      Map<String, String> properties,
      boolean replaces) {
    String definition = Definitions.create(nameOf(identifier), schema, partitioning, properties);
    return new NewTable(
        nameOf(identifier), schema, () -> Stage.ofNewTable(client(), definition, replaces));
  }

  private boolean drop(Identifier identifier, String how) {
    boolean exists = tableExists(identifier);
    if (exists) {
      client().update("DROP TABLE " + nameOf(identifier).toSql() + how);
    }
    return exists;
  }

  @CanIgnoreReturnValue
  private String existing(String[] namespace) throws NoSuchNamespaceException {
    if (!namespaceExists(namespace)) {
      throw new NoSuchNamespaceException(namespace);
    }
    return Sql.name(namespace[0]);
  }

  private Client client() {
    return requireNonNull(client, "The catalog has not been initialized");
  }

  private static TableName nameOf(Identifier identifier) {
    return new TableName(database(identifier.namespace()), identifier.name());
  }

  private static String database(String[] namespace) {
    if (namespace.length != 1) {
      throw new IllegalArgumentException("A table is named CATALOG.DATABASE.TABLE");
    }
    return namespace[0];
  }
}
