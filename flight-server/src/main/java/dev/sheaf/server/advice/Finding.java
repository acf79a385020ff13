package dev.sheaf.server.advice;

/// Something about a table that is worth changing.
///
/// @param statement what changes it
public record Finding(Kind kind, String evidence, String statement) {
  public enum Kind {
    SORT_KEY("sort key does not match the filters"),
    BITMAP_INDEX("missing bitmap index"),
    BLOOM_FILTER("missing bloom filter"),
    UNUSED_INDEX("index never used"),
    SKEW("skewed bucket key"),
    TINY_TABLETS("too many tiny tablets"),
    VIEW("aggregate worth a view");

    private final String title;

    Kind(String title) {
      this.title = title;
    }

    public String title() {
      return title;
    }
  }
}
