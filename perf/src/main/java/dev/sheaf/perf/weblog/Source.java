package dev.sheaf.perf.weblog;

/// Where a reader came from.
sealed interface Source {
  /// A typed address or a bookmark.
  record Direct() implements Source {}

  /// A link on this site or another.
  record Link(Page page) implements Source {}

  /// A page of search results.
  ///
  /// @param engine from 1
  /// @param rank how popular the phrase is
  /// @param key the phrase's random bits
  record Search(int engine, long rank, long key) implements Source {
    private static final int SHORT_PHRASES = 200;

    /// Only popular phrases are short, so the others seldom coincide.
    void writePhrase(Text text, char separator) {
      int words = rank < SHORT_PHRASES ? 1 + Draws.below(key, 2) : 3 + Draws.favourite(key, 5);
      Vocabulary.of(key).write(text, key, words, separator);
    }
  }

  default void writeUrl(Text text) {
    switch (this) {
      case Direct _ -> {}
      case Link(Page page) -> page.writeUrl(text);
      case Search search -> {
        text.ascii("https://find.").add(Vocabulary.LATIN.name(Draws.derive(0, search.engine())));
        search.writePhrase(text.ascii(".example/search?q="), '+');
      }
    }
  }

  default long urlHash() {
    return switch (this) {
      case Direct _ -> 0;
      case Link(Page page) -> page.key();
      case Search search -> Draws.derive(search.key(), search.engine());
    };
  }
}
