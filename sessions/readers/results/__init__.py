"""Reads other systems' results, so that they can be measured and compared like gptui's own."""
