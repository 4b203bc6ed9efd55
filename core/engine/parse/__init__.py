"""Text to statements: tokens, a chart parser over a grammar's Lark rules, and unfolding."""
