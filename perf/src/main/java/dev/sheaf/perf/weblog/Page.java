package dev.sheaf.perf.weblog;

/// A site's page that is `rank`th most read. The first is its home page.
record Page(Site site, long rank) {
  private static final byte[][] SECTIONS =
      Text.encode(
          "/catalog/",
          "/news/",
          "/item/",
          "/forum/topic/",
          "/articles/",
          "/watch/",
          "/blog/posts/",
          "/listings/",
          "/gallery/",
          "/help/");
  private static final byte[][] OPTIONS =
      Text.encode(
          "&page=1",
          "&sort=price&order=asc",
          "&page=2",
          "&view=list&per_page=50",
          "&from=main_menu",
          "&lang=en&currency=eur",
          "&filter=in_stock%2Cdiscount");

  /// Random bits of its own, which also serve as the hash of its URL.
  long key() {
    return Draws.derive(site.key(), rank);
  }

  void writeUrl(Text text) {
    site.writeOrigin(text);
    if (rank == 0) {
      text.ascii("/home/index.html");
      return;
    }
    long key = key();
    long section = Draws.derive(site.key(), -1L - Draws.favourite(key, 40));
    text.add(SECTIONS[Draws.favourite(section, SECTIONS.length)]);
    Vocabulary.LATIN.write(text, section, 1, '/');
    Vocabulary.LATIN.write(text.ascii('/'), key, wordCount(key), '-');
    long number = 10_000 + 7 * rank;
    long query = Draws.derive(key, "query");
    if (!Draws.chance(query, 0.45)) {
      text.ascii('-').decimal(number).ascii(".html");
      return;
    }
    text.ascii("?id=").decimal(number).add(OPTIONS[Draws.favourite(query, OPTIONS.length)]);
    if (Draws.chance(query, 0.15)) {
      text.ascii("&token=").hex(key, 16);
    }
  }

  /// A title in Latin letters starts with the words of the URL.
  void writeTitle(Text text) {
    long key = key();
    if (Draws.chance(Draws.derive(key, "untitled"), 0.08)) {
      return;
    }
    Vocabulary.of(site.key()).writeSentence(text, key, wordCount(key) + 2);
    site.writeName(text.ascii(" | "));
  }

  private static int wordCount(long key) {
    return 2 + Draws.below(Draws.derive(key, "words"), 4);
  }
}
