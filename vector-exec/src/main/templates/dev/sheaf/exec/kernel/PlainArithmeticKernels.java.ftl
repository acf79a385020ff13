<#assign operations = {"add": "+", "subtract": "-", "multiply": "*"}>
package dev.sheaf.exec.kernel;

import dev.sheaf.exec.memory.Memory;

/// Computes a value for each row. Integers wrap around, so the caller proves by bounds that they
/// fit. Inputs and outputs may be overrun by one register.
public class PlainArithmeticKernels {
  PlainArithmeticKernels() {}
<#list operations as name, symbol>

  public final void ${name}(Operand left, Operand right, int width, int count, long to) {
    switch (width) {
  <#list widths as w>
      case ${w.bytes} -> ${name}${w.Type}s(left, right, count, to);
  </#list>
      default -> throw new IllegalArgumentException("width " + width);
    }
  }
</#list>

  /// Takes `chosen` where a row's bit is set, and else `others`, which may be `to` itself.
  public final void blend(
      long[] mask, Operand chosen, Operand others, int width, int count, long to) {
    switch (width) {
<#list widths as w>
      case ${w.bytes} -> blend${w.Type}s(mask, chosen, others, count, to);
</#list>
      default -> throw new IllegalArgumentException("width " + width);
    }
  }

  /// Turns longs into doubles, and divides them.
  public void toReals(long from, int count, double divisor, long to) {
    for (int i = 0; i < count; i++) {
      Memory.putDouble(to + 8L * i, (double) Memory.getLong(from + 8L * i) / divisor);
    }
  }
<#list operations + {"divide": "/"} as name, symbol>

  public void ${name}Reals(Operand left, Operand right, int count, long to) {
    for (int i = 0; i < count; i++) {
      long at = 8L * i;
      Memory.putDouble(to + at, Memory.getDouble(left.at(at)) ${symbol} Memory.getDouble(right.at(at)));
    }
  }
</#list>
<#list widths as w>
  <#assign cast = (w.bytes < 4)?then("(" + w.type + ") ", "")>
  <#list operations as name, symbol>

  void ${name}${w.Type}s(Operand left, Operand right, int count, long to) {
    for (int i = 0; i < count; i++) {
      long at = ${w.bytes}L * i;
      ${(w.bytes < 4)?then("int", w.type)} result = Memory.get${w.Type}(left.at(at)) ${symbol} Memory.get${w.Type}(right.at(at));
      Memory.put${w.Type}(to + at, ${cast}result);
    }
  }
  </#list>

  void blend${w.Type}s(long[] mask, Operand chosen, Operand others, int count, long to) {
    for (int i = 0; i < count; i++) {
      long at = ${w.bytes}L * i;
      long other = Memory.get${w.Type}(others.at(at));
      long change = (other ^ Memory.get${w.Type}(chosen.at(at))) & -((mask[i >>> 6] >>> i) & 1);
      Memory.put${w.Type}(to + at, <#if w.bytes != 8>(${w.type}) (other ^ change)<#else>other ^ change</#if>);
    }
  }
</#list>
}
