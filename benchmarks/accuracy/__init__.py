"""How right the selections are: on real tables, on simulated ones, and on networks."""
