import org.apache.spark.sql.SparkSession;

/// Runs each line of its input as Spark SQL, and answers it with a line: empty, or the error. What
/// follows a tab is a folder for the rows.
void main() {
  // Spark's libraries print too.
  PrintStream answers = System.out;
  System.setOut(System.err);
  SparkSession spark = SparkSession.builder().getOrCreate();
  for (String sql = IO.readln(); sql != null; sql = IO.readln()) {
    try {
      String[] parts = sql.split("\t");
      if (parts.length == 1) {
        spark.sql(sql).collect();
      } else {
        spark.sql(parts[0]).write().parquet(parts[1]);
      }
      answers.println();
    } catch (Exception | LinkageError e) {
      e.printStackTrace();
      answers.println(e.toString().replace('\n', ' '));
    }
  }
}
