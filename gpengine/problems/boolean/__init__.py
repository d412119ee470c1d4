"""Boolean problems: truth tables to be learnt."""
