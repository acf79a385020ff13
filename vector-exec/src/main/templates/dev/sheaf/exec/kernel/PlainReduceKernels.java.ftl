package dev.sheaf.exec.kernel;

import dev.sheaf.exec.memory.Memory;

/// Folds values into one.
public class PlainReduceKernels {
  PlainReduceKernels() {}
<#list ["sum", "min", "max"] as fold>

  <#if fold == "sum">
  /// Wraps on overflow, which only longs can reach: callers rule that out by the bounds.
  </#if>
  public final long ${fold}(long values, int width, int count) {
    return switch (width) {
  <#list widths as w>
      case ${w.bytes} -> ${fold}${w.Type}s(values, count);
  </#list>
      default -> throw new IllegalArgumentException("width " + width);
    };
  }
</#list>

  public double sumReals(long values, int count) {
    double sum = 0;
    for (int i = 0; i < count; i++) {
      sum += Memory.getDouble(values + 8L * i);
    }
    return sum;
  }
<#list widths as w>

  long sum${w.Type}s(long values, int count) {
    long sum = 0;
    for (int i = 0; i < count; i++) {
      sum += Memory.get${w.Type}(values + ${w.bytes}L * i);
    }
    return sum;
  }
  <#list {"min": "MAX_VALUE", "max": "MIN_VALUE"} as fold, identity>

  long ${fold}${w.Type}s(long values, int count) {
    long best = Long.${identity};
    for (int i = 0; i < count; i++) {
      best = Math.${fold}(best, Memory.get${w.Type}(values + ${w.bytes}L * i));
    }
    return best;
  }
  </#list>
</#list>
}
