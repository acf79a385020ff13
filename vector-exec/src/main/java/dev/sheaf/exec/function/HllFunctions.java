package dev.sheaf.exec.function;

import dev.sheaf.exec.sketch.Hll;
import dev.sheaf.exec.text.Text;
import dev.sheaf.exec.text.TextBuilder;

final class HllFunctions {
  private HllFunctions() {}

  @Scalar(
      name = "hll_hash",
      type = "VARCHAR -> HLL",
      strict = false,
      doc = "A sketch that has seen the value, as text. That of NULL is empty.")
  static TextBuilder hash(Text value, Invocation call) {
    TextBuilder out = empty(call);
    return call.isNull(0) ? out : Hll.appendHash(out, Hll.hash(call.hash(0)));
  }

  @Scalar(name = "hll_empty", type = "-> HLL", doc = "A sketch that has seen nothing.")
  static TextBuilder empty(Invocation call) {
    return Hll.start(call.builder(), false);
  }

  @Scalar(
      name = "hll_cardinality",
      type = "HLL -> BIGINT",
      doc =
          "How many different values the sketch has seen: exact up to 256, and then with a"
              + " standard error of 0.8%.")
  static long cardinality(Text sketch) {
    return Hll.cardinality(sketch.address(), sketch.length());
  }

  @Scalar(
      name = "hll_serialize",
      type = "HLL -> VARBINARY",
      doc = "The sketch's bytes, in Sheaf's own format.")
  static Text serialize(Text sketch) {
    return sketch;
  }

  @Scalar(
      name = "hll_deserialize",
      type = "VARBINARY -> HLL",
      doc = "The sketch from `hll_serialize`. Anything else is an error.")
  static Text deserialize(Text bytes, Invocation call) {
    if (!Hll.isValid(bytes.address(), bytes.length())) {
      call.fail();
    }
    return bytes;
  }
}
