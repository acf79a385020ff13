package dev.sheaf.examples;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.Date;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Time;
import java.sql.Timestamp;
import java.time.Instant;
import java.time.LocalDateTime;
import java.util.Calendar;
import java.util.List;
import java.util.TimeZone;

/// Writes and reads times. It has a process of its own, since the driver remembers the first zone
/// that it sees.
final class Moments {
  static final List<String> DAYS = List.of("1969-12-31", "2026-01-15", "2026-07-15");
  static final Instant INSTANT = Instant.parse("2026-07-01T23:30:00.250Z");

  private Moments() {}

  static void main(String[] arguments) throws SQLException {
    String url = "jdbc:arrow-flight-sql://" + arguments[0] + "?useEncryption=false";
    try (Connection abroad =
            DriverManager.getConnection(url, "root", System.getenv("SHEAF_PASSWORD"));
        Statement statement = abroad.createStatement()) {
      statement.execute("DROP TABLE IF EXISTS moments");
      statement.execute(
          "CREATE TABLE moments (d DATE, t TIME, wall DATETIME, at TIMESTAMPTZ, n DECIMAL(9,2))");
      write(abroad);
      for (String day : DAYS) {
        read(abroad, day);
      }
    }
  }

  private static void write(Connection abroad) throws SQLException {
    Calendar utc = Calendar.getInstance(TimeZone.getTimeZone("UTC"));
    try (PreparedStatement insert =
        abroad.prepareStatement("INSERT INTO moments VALUES (?, ?, ?, ?, ?)")) {
      for (String day : DAYS) {
        insert.setDate(1, Date.valueOf(day));
        insert.setTime(2, Time.valueOf("23:59:58"));
        insert.setTimestamp(3, Timestamp.valueOf(day + " 00:00:01.5"));
        insert.setTimestamp(4, Timestamp.from(INSTANT), utc);
        insert.setBigDecimal(5, new BigDecimal("-0.05"));
        insert.addBatch();
      }
      insert.executeBatch();
    }
  }

  private static void read(Connection abroad, String day) throws SQLException {
    try (PreparedStatement select =
        abroad.prepareStatement(
            """
        SELECT *, CAST(t AS VARCHAR) AS clock, concat_ws(' ', d, t, wall, at = '2026-07-01 23:30:00.25Z', n) AS stored
        FROM moments WHERE d = ? AND wall = ? AND n = ?""")) {
      select.setDate(1, Date.valueOf(day));
      select.setTimestamp(2, Timestamp.valueOf(day + " 00:00:01.5"));
      select.setBigDecimal(3, new BigDecimal("-0.05"));
      try (ResultSet row = select.executeQuery()) {
        while (row.next()) {
          System.out.println("stored: " + row.getString("stored"));
          System.out.printf(
              "read: %s %s %s %s %s %s%n",
              row.getDate("d"),
              row.getString("clock"),
              row.getObject("wall", LocalDateTime.class),
              row.getObject("wall"),
              row.getObject("at", Instant.class),
              row.getBigDecimal("n"));
        }
      }
    }
  }
}
