"""What the stages hand to each other: statements, forms, the graph and the proof."""
