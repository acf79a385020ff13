package dev.sheaf.server.cli;

import dev.sheaf.planner.parse.Lexicon;
import org.jline.reader.LineReader;
import org.jline.reader.impl.DefaultHighlighter;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStringBuilder;
import org.jline.utils.AttributedStyle;

/// Colours a statement as it is typed.
final class SqlHighlighter extends DefaultHighlighter {
  @Override
  public AttributedString highlight(LineReader reader, String text) {
    // It marks a search or a selection, and spells out control characters.
    AttributedString plain = super.highlight(reader, text);
    if (reader.getSearchTerm() != null || reader.getRegionActive() != LineReader.RegionType.NONE) {
      return plain;
    }
    String shown = plain.toString();
    AttributedStringBuilder coloured = new AttributedStringBuilder();
    int done = 0;
    for (Lexicon.Word word : Lexicon.words(shown)) {
      coloured
          .append(shown, done, word.start())
          .styled(styleOf(word.kind()), shown.substring(word.start(), word.end()));
      done = word.end();
    }
    return coloured.append(shown, done, shown.length()).toAttributedString();
  }

  private static AttributedStyle styleOf(Lexicon.Kind kind) {
    return switch (kind) {
      case KEYWORD -> AttributedStyle.BOLD.foreground(AttributedStyle.BLUE);
      case STRING -> AttributedStyle.DEFAULT.foreground(AttributedStyle.GREEN);
      case NUMBER -> AttributedStyle.DEFAULT.foreground(AttributedStyle.MAGENTA);
      case COMMENT -> AttributedStyle.DEFAULT.faint();
      case NAME, SYMBOL -> AttributedStyle.DEFAULT;
    };
  }
}
