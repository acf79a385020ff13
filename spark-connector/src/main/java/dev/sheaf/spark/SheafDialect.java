package dev.sheaf.spark;

import com.google.common.base.Throwables;
import java.sql.SQLException;
import java.util.Map;
import org.apache.spark.sql.connector.expressions.Expression;
import org.apache.spark.sql.execution.datasources.jdbc.JdbcUtils;
import org.apache.spark.sql.jdbc.JdbcDialect;
import org.apache.spark.sql.jdbc.JdbcType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MetadataBuilder;
import scala.Option;

/**
 * For Spark's JDBC source with the Flight SQL driver. That driver calls every integer unsigned, for
 * which Spark would choose a wider type, and Spark's usual SQL takes a backslash for itself.
 */
public final class SheafDialect extends JdbcDialect {
  private static final long serialVersionUID = 1;

  private static final Map<Integer, DataType> BY_JDBC_TYPE =
      Map.of(
          java.sql.Types.TINYINT, DataTypes.ByteType,
          java.sql.Types.SMALLINT, DataTypes.ShortType,
          java.sql.Types.INTEGER, DataTypes.IntegerType,
          java.sql.Types.BIGINT, DataTypes.LongType,
          java.sql.Types.FLOAT, DataTypes.FloatType,
          java.sql.Types.DOUBLE, DataTypes.DoubleType,
          java.sql.Types.TIME, DataTypes.StringType,
          java.sql.Types.TIMESTAMP_WITH_TIMEZONE, DataTypes.TimestampType);

  @Override
  public boolean canHandle(String url) {
    return url.startsWith("jdbc:arrow-flight-sql:");
  }

  @Override
  public Option<DataType> getCatalystType(
      int type, String name, int size, MetadataBuilder metadata) {
    return Option.apply(BY_JDBC_TYPE.get(type));
  }

  @Override
  public Option<JdbcType> getJDBCType(DataType type) {
    return JdbcUtils.getCommonJDBCType(type)
        .map(common -> new JdbcType(Types.toSql(type), common.jdbcNullType()));
  }

  @Override
  public String quoteIdentifier(String name) {
    return Sql.name(name);
  }

  @Override
  public String escapeSql(String text) {
    return Sql.escaped(text);
  }

  /** Spark's LIKE has a backslash that bypasses {@link #escapeSql}, so Spark is left to test it. */
  @Override
  public Option<String> compileExpression(Expression expression) {
    return super.compileExpression(expression).filter(sql -> !sql.contains("ESCAPE '\\'"));
  }

  @Override
  public Option<Object> isCascadingTruncateTable() {
    return Option.apply(false);
  }

  @Override
  public boolean supportsLimit() {
    return true;
  }

  @Override
  public String getLimitClause(Integer limit) {
    return limit > 0 ? "LIMIT " + limit : "";
  }

  /** Later versions of Spark ask this, to tell a missing table from a failure. */
  public boolean isObjectNotFoundException(SQLException failure) {
    return String.valueOf(Throwables.getRootCause(failure).getMessage()).contains("NOT_FOUND: ");
  }
}
