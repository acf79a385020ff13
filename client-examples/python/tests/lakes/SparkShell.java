import org.apache.spark.sql.SparkSession;

/// Runs each line of its input as Spark SQL, and answers it with a line: empty, or the error.
void main() {
  // Spark's libraries print too.
  PrintStream answers = System.out;
  System.setOut(System.err);
  SparkSession spark = SparkSession.builder().getOrCreate();
  for (String sql = IO.readln(); sql != null; sql = IO.readln()) {
    try {
      spark.sql(sql).collect();
      answers.println();
    } catch (Exception | LinkageError e) {
      e.printStackTrace();
      answers.println(e.toString().replace('\n', ' '));
    }
  }
}
