package dev.sheaf.perf.weblog;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/// A language's words, the commonest first: a few real ones, and then many made of syllables.
final class Vocabulary {
  /// Words of one length and of neighbouring ranks, so that they are about as hard to find.
  static final List<String> KEYWORDS =
      split("garden winter camera ticket market travel coffee guitar school cinema laptop recipe");

  private static final int SIZE = 1 << 14;

  static final Vocabulary LATIN =
      new Vocabulary(
          """
          new best free online how for buy home sale video photo price city car game music review
          world guide top cheap used house work book phone sport health food map live shop club
          kids today
          """
              + String.join(" ", KEYWORDS),
          "b c d f g h l m n p r s t v w st tr ch pl br",
          "a e i o u ar en in or al es on");
  static final Vocabulary CYRILLIC =
      new Vocabulary(
          """
          в на и для купить как онлайн цена фото новости скачать смотреть бесплатно погода отзывы
          работа дом игры фильм карта город авто квартира музыка рецепт школа книга телефон
          """,
          "б в г д ж з к л м н п р с т ч ст пр кр",
          "а е и о у я ы ов ен ин ор ал");

  private final byte[][] words;
  private final byte[][] capitalized;

  private Vocabulary(String common, String onsets, String rhymes) {
    List<String> starts = split(onsets);
    List<String> ends = split(rhymes);
    Set<String> all = new LinkedHashSet<>(split(common));
    for (long attempt = 0; all.size() < SIZE; attempt++) {
      StringBuilder word = new StringBuilder();
      for (int syllable = 0; syllable < 2 + attempt % 2; syllable++) {
        long bits = Draws.derive(Draws.derive(0, attempt), syllable);
        word.append(starts.get(Draws.below(bits, starts.size())));
        word.append(ends.get(Draws.below(Draws.derive(bits, "rhyme"), ends.size())));
      }
      all.add(word.toString());
    }
    words = Text.encode(all.toArray(String[]::new));
    capitalized = Text.encode(all.stream().map(Vocabulary::capitalize).toArray(String[]::new));
  }

  /// The language of a site or a search.
  static Vocabulary of(long key) {
    return Draws.chance(Draws.derive(key, "language"), 0.45) ? CYRILLIC : LATIN;
  }

  /// Any word, rare or common alike.
  byte[] name(long bits) {
    return words[Draws.below(bits, SIZE)];
  }

  /// The first `count` of the words that belong to `key`.
  void write(Text text, long key, int count, char separator) {
    writeAfter(text.add(words[rank(key, 0)]), key, count, separator);
  }

  /// The same words, as a sentence.
  void writeSentence(Text text, long key, int count) {
    writeAfter(text.add(capitalized[rank(key, 0)]), key, count, ' ');
  }

  private void writeAfter(Text firstWord, long key, int count, char separator) {
    for (int position = 1; position < count; position++) {
      firstWord.ascii(separator).add(words[rank(key, position)]);
    }
  }

  private static int rank(long key, int position) {
    return Draws.favourite(Draws.derive(key, position), SIZE);
  }

  private static String capitalize(String word) {
    return word.substring(0, 1).toUpperCase(Locale.ROOT) + word.substring(1);
  }

  private static List<String> split(String words) {
    return List.of(words.strip().split("\\s+", -1));
  }
}
