"""Networks, their files and samples, d-separation, and scores against a truth."""
