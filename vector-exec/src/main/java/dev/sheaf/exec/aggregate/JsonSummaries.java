package dev.sheaf.exec.aggregate;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.sheaf.exec.format.ValueText;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;
import dev.sheaf.exec.type.DataType;
import dev.sheaf.exec.vector.BytesVector;
import dev.sheaf.exec.vector.IntegerVector;

/// Writes values and their counts as the JSON texts that Doris returns.
final class JsonSummaries {
  private JsonSummaries() {}

  /// `{"value":count,...}` for the first `k` strings.
  static Finisher counts(int k) {
    TextBuilder out = new TextBuilder();
    Text text = new Text();
    return (columns, from, to, results, row) -> {
      out.clear();
      for (int i = from; i < Math.min(to, from + k); i++) {
        quote(
            text.at(((BytesVector) columns[0]).view(i)).toString(),
            out.append(i == from ? '{' : ','));
        out.append(':').appendDigits(((IntegerVector) columns[1]).getLong(i), 1);
      }
      results.copyBytes(row, out.append('}'));
    };
  }

  /// Takes ascending values. Each bucket gets its share of the rows that are left, and no value is
  /// split between two.
  static Finisher histogram(DataType type, int mostBuckets) {
    TextBuilder out = new TextBuilder();
    TextBuilder list = new TextBuilder();
    return (columns, from, to, results, row) -> {
      IntegerVector counts = (IntegerVector) columns[1];
      long total = 0;
      for (int i = from; i < to; i++) {
        total += counts.getLong(i);
      }
      list.clear();
      int buckets = 0;
      long before = 0;
      for (int first = from, end; first < to; first = end, buckets++) {
        int later = mostBuckets - buckets - 1;
        long share = Math.ceilDiv(total - before, later + 1);
        long rows = counts.getLong(first);
        for (end = first + 1; end < to - later && rows < share; end++) {
          rows += counts.getLong(end);
        }
        list.append(buckets == 0 ? "{\"lower\":" : ",{\"lower\":");
        quote(ValueText.format(columns[0].get(first), type), list).append(",\"upper\":");
        quote(ValueText.format(columns[0].get(end - 1), type), list)
            .append(",\"ndv\":")
            .appendDigits(end - first, 1);
        list.append(",\"count\":").appendDigits(rows, 1);
        list.append(",\"pre_sum\":").appendDigits(before, 1).append('}');
        before += rows;
      }
      out.clear().append("{\"num_buckets\":").appendDigits(buckets, 1).append(",\"buckets\":[");
      results.copyBytes(row, out.append(list.bytes(), 0, list.length()).append("]}"));
    };
  }

  private static TextBuilder quote(String text, TextBuilder out) {
    byte[] escaped = JsonStringEncoder.getInstance().quoteAsUTF8(text);
    return out.append('"').append(escaped, 0, escaped.length).append('"');
  }
}
