"""A short blanket, judged by held-out prediction."""
