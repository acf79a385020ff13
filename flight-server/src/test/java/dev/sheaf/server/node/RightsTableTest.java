package dev.sheaf.server.node;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import dev.sheaf.planner.Planner;
import dev.sheaf.planner.syntax.Statement;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Every kind of statement, as each kind of user.
class RightsTableTest extends NodeFixture {
  private static final List<String> USERS =
      List.of("stranger", "reader", "writer", "owner", "admin");

  /// Nobody but the administrator may see anything with `hush` in its name.
  private static final String SCENE =
      """
      DROP DATABASE IF EXISTS shop FORCE; DROP DATABASE IF EXISTS fresh FORCE; DROP DATABASE IF EXISTS gone FORCE;
      DROP USER IF EXISTS fresh; DROP ROLE IF EXISTS crew; DROP WORKLOAD GROUP IF EXISTS fresh;
      DROP CATALOG IF EXISTS fresh; DROP CATALOG IF EXISTS lake;
      CREATE CATALOG lake PROPERTIES ('type' = 'iceberg', 'warehouse' = 'lakes');
      GRANT SELECT ON CATALOG lake TO reader;
      CREATE DATABASE gone; DROP DATABASE gone;
      CREATE DATABASE shop;
      CREATE TABLE shop.orders (id INT NOT NULL, n INT) PRIMARY KEY (id)
        PARTITION BY RANGE (id) (PARTITION a VALUES LESS THAN (10), PARTITION b VALUES LESS THAN (20), PARTITION c VALUES LESS THAN (30))
        PROPERTIES ('history_retention' = '1 HOUR');
      ALTER TABLE shop.orders DROP PARTITION c;
      INSERT INTO shop.orders VALUES (1, 1);
      CREATE TABLE shop.spare (id INT); CREATE TABLE shop.old (id INT); DROP TABLE shop.old;
      CREATE VIEW shop.totals AS SELECT sum(n) AS total FROM shop.orders;
      CREATE MATERIALIZED VIEW shop.stored REFRESH DEFERRED MANUAL AS SELECT max(n) AS most FROM shop.orders;
      GRANT SELECT ON shop.stored TO reader;
      GRANT SELECT ON shop.orders TO reader; GRANT SELECT ON shop.totals TO reader;
      GRANT SELECT, INSERT, UPDATE, DELETE ON shop.orders TO writer;
      GRANT ALL ON shop.* TO owner WITH GRANT OPTION;
      """;

  /// Before each statement stand the first letters of the users who may run it.
  private static final String TABLE =
      """
      srwoa SELECT 1
      -rwoa SELECT * FROM shop.orders
      -rwoa SELECT (SELECT max(n) FROM shop.orders)
      -rwoa WITH w AS (SELECT * FROM shop.orders PARTITION (a)) SELECT * FROM w
      -rwoa SELECT * FROM shop.orders FOR TIMESTAMP AS OF now(6)
      -r-oa SELECT * FROM shop.totals
      ---oa SELECT * FROM shop.orders, shop.spare
      ----a SELECT * FROM FILES('in.csv')
      ----a INSERT INTO FILES('out.csv') SELECT 1 AS n
      -rwoa EXPLAIN SELECT * FROM shop.orders
      -rwoa EXPLAIN ANALYZE SELECT * FROM shop.orders
      ---oa EXPLAIN SELECT * FROM shop.totals
      --woa EXPLAIN UPDATE shop.orders SET n = 2
      --woa INSERT INTO shop.orders VALUES (2, 2)
      --woa INSERT OVERWRITE shop.orders VALUES (2, 2)
      ---oa INSERT INTO shop.orders SELECT id, id FROM shop.spare
      --woa UPDATE shop.orders SET n = n + 1
      --woa DELETE FROM shop.orders WHERE id = 1
      --woa DELETE FROM shop.orders
      --woa MERGE INTO shop.orders o USING (SELECT 1 AS id) s ON o.id = s.id WHEN MATCHED THEN DELETE
      --woa TRUNCATE TABLE shop.orders
      ----a CREATE DATABASE fresh
      ---oa DROP DATABASE shop
      ----a DROP DATABASE gone FORCE
      ----a RECOVER DATABASE gone
      -rwoa USE shop
      ---oa CREATE TABLE shop.fresh (n INT)
      ---oa CREATE TABLE shop.fresh AS SELECT 1 AS n
      ---oa CREATE TABLE shop.fresh LIKE shop.orders
      ---oa DROP TABLE shop.orders
      ---oa DROP TABLE shop.old FORCE
      ---oa RECOVER TABLE shop.old
      ---oa RECOVER PARTITION c FROM shop.orders
      ---oa CREATE VIEW shop.fresh AS SELECT 1 AS n
      ---oa CREATE OR REPLACE VIEW shop.totals AS SELECT 1 AS n
      ---oa ALTER VIEW shop.totals AS SELECT 1 AS n
      ---oa DROP VIEW shop.totals
      ---oa CREATE MATERIALIZED VIEW shop.fresh AS SELECT count(*) AS n FROM shop.orders
      ---oa ALTER MATERIALIZED VIEW shop.stored REFRESH MANUAL
      ---oa REFRESH MATERIALIZED VIEW shop.stored
      ---oa DROP MATERIALIZED VIEW shop.stored
      ---oa ALTER TABLE shop.orders ADD ROLLUP fresh (n, id)
      ---oa ALTER TABLE shop.orders DROP ROLLUP IF EXISTS fresh
      -rwoa SHOW MATERIALIZED VIEWS FROM shop
      ---oa ALTER TABLE shop.orders ADD COLUMN m INT
      ---oa CREATE INDEX i ON shop.orders (n)
      ---oa ALTER TABLE shop.orders RENAME fresh
      ---oa ALTER TABLE shop.orders SWAP WITH spare
      ---oa ALTER TABLE shop.orders ADD PARTITION d VALUES LESS THAN (40)
      ---oa ALTER TABLE shop.orders DROP PARTITION a
      ---oa ALTER TABLE shop.orders COMPACT
      -rwoa ANALYZE TABLE shop.orders
      srwoa SET max_threads = 0
      srwoa SHOW DATABASES
      -rwoa SHOW TABLES FROM shop
      -rwoa DESCRIBE shop.orders
      -rwoa SHOW CREATE TABLE shop.orders
      ---oa SHOW CREATE VIEW shop.totals
      srwoa SHOW FUNCTIONS LIKE 'abs'
      srwoa SHOW VARIABLES
      -rwoa SHOW PARTITIONS FROM shop.orders
      -rwoa SHOW TABLETS FROM shop.orders
      -rwoa SHOW TABLET {tablet}
      -rwoa SHOW DATA FROM shop.orders
      -rwoa SHOW INDEX FROM shop.orders
      -rwoa SHOW REPLICA STATUS FROM shop.orders
      -rwoa SHOW REPLICA DISTRIBUTION FROM shop.orders
      -rwoa SHOW LOAD FROM shop
      srwoa SHOW RECYCLE BIN
      srwoa SHOW PROC '/dbs'
      -rwoa SHOW PROC '/dbs/shop/orders/partitions/a'
      ---oa SHOW PROC '/dbs/shop/spare'
      -rwoa SHOW DATA SKEW FROM shop.orders
      srwoa SHOW QUERY PROFILE
      srwoa SHOW QUERY PROFILE last_query_id()
      -r--a SHOW QUERY PROFILE '{query}'
      ---oa ADVISE TABLE shop.orders
      ----a SHOW BACKENDS
      ----a SHOW FRONTENDS
      srwoa SHOW GRANTS
      -r--a SHOW GRANTS FOR reader
      ----a SHOW ALL GRANTS
      srwoa SHOW USERS
      srwoa SHOW ROLES
      srwoa SHOW WORKLOAD GROUPS
      srwoa SHOW PROCESSLIST
      ----a SHOW BACKUPS FROM 'kept'
      ---oa GRANT SELECT ON shop.spare TO reader
      ---oa REVOKE SELECT ON shop.orders FROM reader
      ----a GRANT SELECT ON *.* TO hush_role
      ----a GRANT FILE ON SYSTEM TO hush_role
      ----a CREATE USER fresh IDENTIFIED BY 'x'
      ----a SET PASSWORD FOR hush_user = 'x'
      ----a CREATE ROLE crew
      ----a GRANT hush_role TO hush_user
      ----a CREATE WORKLOAD GROUP fresh
      ----a SET PROPERTY FOR hush_user 'default_workload_group' = 'hush_group'
      ----a ALTER DATABASE shop SET DATA QUOTA 1G
      ----a BACKUP DATABASE shop TO 'kept'
      ----a RESTORE DATABASE hush_db AS fresh FROM 'kept'
      ----a CREATE CATALOG fresh PROPERTIES ('type' = 'hudi', 'warehouse' = 'lakes')
      ----a DROP CATALOG lake
      ----a SHOW CREATE CATALOG lake
      srwoa SHOW CATALOGS
      -r--a SHOW DATABASES FROM lake
      -r--a REFRESH CATALOG lake
      srwoa SET CATALOG default_catalog
      ----- SET PASSWORD FOR root = 'x'
      ----- KILL 1
      ----- ALTER SYSTEM DECOMMISSION BACKEND 'nowhere:1'
      """;

  @TempDir Path files;
  private final Map<String, Sql> sessions = new LinkedHashMap<>();

  @BeforeEach
  void logIn() throws IOException {
    start(config -> config.withFilesFolder(files));
    Files.writeString(files.resolve("in.csv"), "n\n1\n");
    sql.update(Users.create(USERS.toArray(String[]::new)) + Users.create("hush_user"));
    sql.update(
        """
        GRANT ADMIN ON SYSTEM TO admin; CREATE ROLE hush_role;
        CREATE CATALOG hush_lake PROPERTIES ('type' = 'hudi', 'warehouse' = 'lakes'); CREATE WORKLOAD GROUP hush_group;
        CREATE DATABASE hush_db; CREATE TABLE hush_db.hush_table (hush_column INT PRIMARY KEY);
        CREATE VIEW hush_db.hush_view AS SELECT * FROM hush_db.hush_table;
        CREATE TABLE hush_db.hush_dropped (n INT); DROP TABLE hush_db.hush_dropped;
        BACKUP DATABASE hush_db TO 'kept'
        """);
    Users users = new Users(node, folder);
    USERS.forEach(user -> sessions.put(user, users.as(user)));
  }

  @Test
  void eachUserMayRunJustTheStatementsThatTheirRightsCover() throws IOException {
    for (String row : TABLE.lines().toList()) {
      String statement = row.substring(USERS.size() + 1);
      boolean isSet = false;
      for (String user : USERS) {
        if (!isSet) {
          sql.update(SCENE);
          Files.deleteIfExists(files.resolve("out.csv"));
        }
        String tablet =
            sql.rows("SHOW TABLETS FROM shop.orders").getFirst().replaceFirst("\\|.*", "");
        String query = statement.contains("PROFILE") ? profileQueries() : "";
        String outcome =
            Users.outcome(
                sessions.get(user),
                statement.replace("{tablet}", tablet).replace("{query}", query));
        boolean may = row.charAt(USERS.indexOf(user)) != '-';
        assertThat(outcome)
            .as("%s as %s", statement, user)
            .matches(may ? "(?s)OK .*" : "(PERMISSION_DENIED|NOT_FOUND) .*");
        if (!user.equals("admin")) {
          assertThat(outcome).as("%s as %s", statement, user).doesNotContainIgnoringCase("hush");
        }
        isSet = !may || statement.matches("(SELECT|SHOW|EXPLAIN) .*");
      }
    }
  }

  @Test
  void theTableHasEveryKindOfStatement() {
    List<Statement> statements =
        TABLE
            .lines()
            .map(
                row ->
                    Planner.parse(row.substring(USERS.size() + 1).replace("{tablet}", "1"))
                        .statement())
            .toList();
    assertThat(statements)
        .<Class<?>>extracting(Object::getClass)
        .contains(Statement.class.getPermittedSubclasses());
    assertThat(Iterables.filter(statements, Statement.Show.class))
        .extracting(Statement.Show::listing)
        .contains(Statement.Listing.values());
    assertThat(Iterables.filter(statements, Statement.ShowReport.class))
        .extracting(Statement.ShowReport::subject)
        .contains(Statement.Subject.values());
  }

  @Test
  void aStrangerCannotTellWhatExistsFromWhatDoesNot() {
    Sql stranger = sessions.get("stranger");
    List<String> statements =
        Stream.concat(
                TABLE
                    .lines()
                    .map(row -> row.substring(USERS.size() + 1))
                    .filter(each -> each.contains("shop")),
                Stream.of(
                    "DROP DATABASE IF EXISTS shop FORCE",
                    "DROP TABLE IF EXISTS shop.orders FORCE",
                    "DROP VIEW IF EXISTS shop.totals",
                    "USE shoq"))
            .toList();
    List<String> whileAbsent =
        statements.stream().map(each -> Users.outcome(stranger, each)).toList();
    sql.update(SCENE);
    assertThat(statements.stream().map(each -> Users.outcome(stranger, each)))
        .containsExactlyElementsOf(whileAbsent);
    assertThat(sql.rows("SELECT * FROM shop.totals")).containsExactly("1");
  }

  @Test
  void noSystemTableOrSuggestionNamesWhatIsHidden() {
    sql.update(SCENE);
    sql.update(
        """
        CREATE TABLE shop.hush_table (n INT); CREATE TABLE shop.hush_dropped (n INT); DROP TABLE shop.hush_dropped;
        CREATE TABLE shop.staff (name STRING, hush_pay INT NOT NULL, INDEX hush_index (hush_pay)) PARTITION BY (hush_pay);
        INSERT INTO shop.staff VALUES ('Ada', 987654);
        CREATE VIEW shop.names AS SELECT name, hush_pay AS hush_alias FROM shop.staff WHERE hush_pay > 0;
        CREATE MATERIALIZED VIEW shop.hush_rollup AS SELECT count(*) AS hush_count FROM shop.orders;
        CREATE MATERIALIZED VIEW shop.hush_unfit AS SELECT max(id) AS hush_most FROM shop.orders;
        GRANT SELECT (name) ON shop.staff TO reader; GRANT SELECT (name) ON shop.names TO reader
        """);
    Sql reader = sessions.get("reader");
    reader.update("USE shop");
    Stream<String> systemTables =
        sql.rows("SHOW TABLES FROM information_schema").stream()
            .map(name -> "SELECT * FROM information_schema." + name);
    Stream<String> others =
        Stream.of(
            "SHOW FULL TABLES",
            "SHOW MATERIALIZED VIEWS",
            "EXPLAIN ANALYZE SELECT count(*) FROM orders",
            "EXPLAIN SELECT sum(n) FROM orders",
            "SHOW DATA",
            "SHOW QUERY PROFILE",
            "SHOW PROC '/dbs/shop'",
            "SHOW PROC '/dbs/shop/staff/partitions'",
            "SHOW PROC '/dbs/push_db'",
            "SHOW PROC '/dbs/shop/push_table'",
            "SHOW DATA SKEW FROM staff",
            "SHOW RECYCLE BIN",
            "SHOW FULL COLUMNS FROM staff",
            "DESCRIBE names",
            "SELECT * FROM staff",
            "SELECT * FROM names",
            "SELECT * FROM staff NATURAL JOIN staff AS other",
            "SELECT push_pay FROM staff",
            "SELECT * FROM push_table",
            "USE push_db",
            "SHOW CREATE TABLE staff",
            "SHOW CREATE VIEW names",
            "SHOW PARTITIONS FROM staff",
            "SHOW INDEX FROM staff",
            "EXPLAIN SELECT name FROM staff",
            "EXPLAIN SELECT name FROM names",
            "SELECT name FROM staff PARTITION (p98765)",
            "INSERT INTO staff (push_pay) VALUES (1)");
    assertThat(
            Stream.concat(systemTables, others)
                .map(each -> each + ": " + Users.outcome(reader, each)))
        .noneMatch(
            outcome ->
                outcome.contains("hush")
                    || outcome.contains("987654")
                    || outcome.contains("INTERNAL"))
        .contains("SELECT * FROM staff: OK [Ada]", "SELECT * FROM names: OK [Ada]");
    assertThat(
            reader.session().tables("shop").stream()
                .map(each -> each.name() + each.fields().size()))
        .containsExactly("names1", "orders2", "staff1", "stored1", "totals1");
    assertThat(Users.outcome(reader, "SELECT name FROM staff WHERE hush_pay > 0"))
        .startsWith("NOT_FOUND There is no column");
    sql.update("ALTER TABLE shop.staff RENAME hush_staff");
    assertThat(Users.outcome(reader, "SELECT * FROM names"))
        .contains("cannot be read")
        .doesNotContain("staff");
  }

  /// Leaves a profile in every session, and returns the id of the reader's.
  private String profileQueries() {
    sessions.values().forEach(each -> each.update("SET enable_profile = true; SELECT 1"));
    return sessions.get("reader").rows("SELECT last_query_id()").getFirst();
  }
}
