"""Lanes: sets of cases with a gate. `python -m core.evals.run` runs one."""
