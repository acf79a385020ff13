package dev.sheaf.exec.vector;

import dev.sheaf.exec.type.Value;

/// Codes into a dictionary. A row is NULL where its code is.
public record DictionaryVector(Dictionary dictionary, IntegerVector codes) implements Vector {
  @Override
  public int length() {
    return codes.length();
  }

  @Override
  public boolean isNull(int row) {
    return codes.isNull(row);
  }

  @Override
  public boolean mayHaveNulls() {
    return codes.mayHaveNulls();
  }

  @Override
  public Value get(int row) {
    return isNull(row) ? Value.NULL : dictionary.entries().get((int) codes.getLong(row));
  }

  @Override
  public DictionaryVector slice(int from, int count) {
    return new DictionaryVector(dictionary, codes.slice(from, count));
  }
}
