"""How right the selections are: on real tables, on made shapes, and on networks."""
