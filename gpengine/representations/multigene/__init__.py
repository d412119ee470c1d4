"""Multi-gene GP: a model is a weighted sum of small trees."""
