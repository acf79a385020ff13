package dev.sheaf.perf.weblog;

import java.util.ArrayList;
import java.util.List;

/// A web site, whose pages and audience grow with its views.
///
/// @param key the random bits from which all else about it is drawn
record Site(int id, long key, long views) {
  private static final int MOST_SITES = 6_000;
  private static final int LEAST_MEAN_VIEWS = 200;
  private static final double ZIPF_EXPONENT = 1.1;
  private static final int ID_LIMIT = 262_139;
  private static final int ID_STRIDE = 162_013;

  /// Sets the share of distinct URLs.
  private static final double PAGES_PER_VIEW = 0.233;

  private static final byte[][] DOMAINS = Text.encode(".example", ".test", ".example.com");

  /// Sites that have `views` between them, the busiest first.
  static List<Site> sharing(long views, long seed) {
    int count = Math.clamp(views / LEAST_MEAN_VIEWS, 1, MOST_SITES);
    double[] weightUpTo = new double[count + 1];
    for (int rank = 0; rank < count; rank++) {
      weightUpTo[rank + 1] = weightUpTo[rank] + StrictMath.pow(rank + 1, -ZIPF_EXPONENT);
    }
    List<Site> sites = new ArrayList<>();
    long given = 0;
    for (int rank = 0; rank < count; rank++) {
      long upTo = Math.round((double) views * (weightUpTo[rank + 1] / weightUpTo[count]));
      // The limit is prime, so no id comes twice.
      int id = (rank + 1) * ID_STRIDE % ID_LIMIT;
      sites.add(new Site(id, Draws.derive(seed, rank), upTo - given));
      given = upTo;
    }
    return List.copyOf(sites);
  }

  Page pickPage(long bits) {
    return new Page(this, Draws.rank(bits, Math.round((double) views * PAGES_PER_VIEW), 5));
  }

  void writeOrigin(Text text) {
    long style = Draws.derive(key, "origin");
    text.ascii(Draws.chance(style, 0.8) ? "https://" : "http://");
    if (Draws.chance(Draws.derive(key, "www"), 0.5)) {
      text.ascii("www.");
    }
    writeName(text);
    text.add(DOMAINS[Draws.favourite(style, DOMAINS.length)]);
  }

  void writeName(Text text) {
    Vocabulary.LATIN.write(text, key, 1, '-');
    text.ascii('-').add(Vocabulary.LATIN.name(key));
  }
}
