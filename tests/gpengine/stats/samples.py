from gpengine.stats import Outcomes


def sample(solved_at, runs, last=50, population=500, **options):
    """`solved_at` maps a generation to the number of runs that were solved in it."""
    generations = [generation for generation, count in solved_at.items() for _ in range(count)]
    failures = runs - len(generations)
    solved = [True] * len(generations) + [False] * failures
    return Outcomes(solved, generations + [last] * failures, population, **options)
