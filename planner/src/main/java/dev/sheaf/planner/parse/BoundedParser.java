package dev.sheaf.planner.parse;

import dev.sheaf.planner.grammar.SqlParser;
import dev.sheaf.planner.syntax.Term;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.TokenStream;
import org.antlr.v4.runtime.atn.PredictionMode;

/// A parser that stops at the first error, and before it recurses too deep.
final class BoundedParser extends SqlParser {
  private int depth;

  BoundedParser(TokenStream tokens, PredictionMode mode) {
    super(tokens);
    removeErrorListeners();
    setErrorHandler(new BailErrorStrategy());
    getInterpreter().setPredictionMode(mode);
  }

  @Override
  public void enterRule(ParserRuleContext context, int state, int rule) {
    if (isOnEveryCycle(rule) && ++depth > Term.MAX_NESTING) {
      Term.checkNesting(depth, Tokens.location(getCurrentToken()));
    }
    super.enterRule(context, state, rule);
  }

  @Override
  public void exitRule() {
    if (isOnEveryCycle(getContext().getRuleIndex())) {
      depth--;
    }
    super.exitRule();
  }

  private static boolean isOnEveryCycle(int rule) {
    return rule == RULE_operand
        || rule == RULE_test
        || rule == RULE_query
        || rule == RULE_suffix
        || rule == RULE_relations
        || rule == RULE_nestedType
        || rule == RULE_statement;
  }
}
