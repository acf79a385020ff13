package dev.sheaf.perf.weblog;

import static com.google.common.base.Preconditions.checkArgument;

import dev.sheaf.exec.type.Field;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.function.ObjIntConsumer;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.VectorSchemaRoot;

/// A month of page views on many sites, as a web analytics service logs them. The rows are a
/// function of the seed and their count, and come in the order of the [#SORT_KEY].
public final class Weblog {
  public static final LocalDate FIRST_DAY = LocalDate.of(2026, 9, 1);
  public static final int DAYS = 30;
  public static final String SORT_KEY = "site_id, view_date, user_id, view_time";
  public static final List<Field> FIELDS = Columns.ALL.stream().map(Column::field).toList();

  /// Words that are about equally common, in URLs and in titles.
  public static final List<String> KEYWORDS = Vocabulary.KEYWORDS;

  private final long rows;
  private final long seed;
  private final List<Site> sites;

  public Weblog(long rows, long seed) {
    checkArgument(rows > 0, "There must be at least one page view");
    this.rows = rows;
    this.seed = Draws.derive(seed, "weblog");
    this.sites = Site.sharing(rows, this.seed);
  }

  public long rows() {
    return rows;
  }

  /// The id of the site that is `rank`th busiest, from 0, or of the last if there are fewer.
  public int siteId(int rank) {
    return site(rank).id();
  }

  /// The `url_hash` of a site's page that is `pageRank`th most read, from 0.
  public long urlHash(int siteRank, int pageRank) {
    return new Page(site(siteRank), pageRank).key();
  }

  /// The id of the user who is `rank`th most active, from 0, of those seen on many sites.
  public long userId(long rank) {
    return Traffic.roamingUser(seed, rank);
  }

  /// Starts on the rows. Each call of the result replaces the contents of a root that has the
  /// [#FIELDS] with the next rows, at most so many, or with none at the end.
  public ObjIntConsumer<VectorSchemaRoot> read() {
    Traffic traffic = new Traffic(this);
    Text scratch = new Text();
    return (root, most) -> {
      PageView[] views = new PageView[(int) Math.min(most, traffic.remaining())];
      Arrays.setAll(views, _ -> traffic.next());
      for (int i = 0; i < Columns.ALL.size(); i++) {
        FieldVector vector = root.getVector(i);
        Columns.ALL.get(i).fill(vector, views, scratch);
        vector.getValidityBuffer().setOne(0, (views.length + 7L) / 8);
      }
      root.setRowCount(views.length);
    };
  }

  long seed() {
    return seed;
  }

  /// The busiest first.
  List<Site> sites() {
    return sites;
  }

  private Site site(int rank) {
    return sites.get(Math.min(rank, sites.size() - 1));
  }
}
