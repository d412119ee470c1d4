"""What all evaluators share: their interface, and the graph of nodes that they see."""
