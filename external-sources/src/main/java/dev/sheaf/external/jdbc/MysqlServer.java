package dev.sheaf.external.jdbc;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import dev.sheaf.exec.error.ErrorCode;
import dev.sheaf.exec.error.SheafException;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.mariadb.jdbc.Configuration;
import org.mariadb.jdbc.Driver;

/// A MySQL or MariaDB server. Each question has a connection of its own.
public final class MysqlServer {
  private static final Pattern URI =
      Pattern.compile("jdbc:(?:mysql|mariadb)://([\\w.\\[\\]:-]+)(?:/[\\w$-]*)?(?:\\?(.*))?");

  /// Others would let the server read the node's files, or change what values mean.
  private static final Set<String> OPTIONS =
      Set.of("sslMode", "useSSL", "serverSslCert", "allowPublicKeyRetrieval");

  private final String catalog;
  private final String url;
  private final java.util.Properties options = new java.util.Properties();

  interface Work<T> {
    T run(PreparedStatement query) throws SQLException;
  }

  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  public MysqlServer(String catalog, String uri, String user, String password, Duration timeout) {
    Matcher parts = URI.matcher(uri);
    if (!parts.matches()) {
      throw new SheafException(
          ErrorCode.NOT_SUPPORTED,
          "jdbc_uri must be like jdbc:mysql://host:3306 or jdbc:mariadb://host:3306, with no user or password in it");
    }
    for (String option :
        Splitter.on('&').omitEmptyStrings().split(Strings.nullToEmpty(parts.group(2)))) {
      List<String> pair = Splitter.on('=').limit(2).splitToList(option);
      if (!OPTIONS.contains(pair.getFirst())) {
        throw new SheafException(
            ErrorCode.NOT_SUPPORTED,
            "jdbc_uri takes only the options " + String.join(", ", new TreeSet<>(OPTIONS)));
      }
      options.put(pair.getFirst(), pair.getLast());
    }
    this.catalog = catalog;
    this.url = "jdbc:mariadb://" + parts.group(1) + "/";
    options.putAll(
        Map.of(
            "user",
            user,
            "password",
            password,
            "connectTimeout",
            "" + timeout.dividedBy(3).toMillis(),
            "socketTimeout",
            "" + timeout.toMillis(),
            "allowLocalInfile",
            "false",
            "useServerPrepStmts",
            "true",
            "tinyInt1isBit",
            "false",
            "sessionVariables",
            "time_zone='+00:00',net_write_timeout=3600"));
  }

  <T> List<T> list(Select select, RowReader<T> reader) {
    return ask(
        select,
        _ -> {},
        query -> {
          List<T> all = new ArrayList<>();
          try (ResultSet rows = query.executeQuery()) {
            while (rows.next()) {
              all.add(reader.read(rows));
            }
          }
          return all;
        });
  }

  /// @param stopper is given what ends the work at once, from any thread
  <T> T ask(Select select, Consumer<Runnable> stopper, Work<T> work) {
    try {
      Connection connection = Driver.connect(Configuration.parse(url, options));
      Runnable abort = () -> abort(connection);
      try {
        stopper.accept(abort);
        PreparedStatement query = connection.prepareStatement(select.sql());
        for (int at = 0; at < select.values().size(); at++) {
          query.setObject(at + 1, select.values().get(at));
        }
        T result = work.run(query);
        connection.close();
        return result;
      } finally {
        // Closing it would read the rest of a result first.
        abort.run();
      }
    } catch (SQLException e) {
      ErrorCode code =
          "28000".equals(e.getSQLState()) ? ErrorCode.PERMISSION_DENIED : ErrorCode.IO_ERROR;
      throw new SheafException(
          code, "The server of catalog %s failed: %s".formatted(catalog, e.getMessage()), e);
    }
  }

  private static void abort(Connection connection) {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException _) {
      // It is of no further use in any case.
    }
  }
}
