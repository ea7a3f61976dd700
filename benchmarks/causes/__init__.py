"""How right, how stable and how fast `find_causes` and interventions are."""
