"""Why a variable is in or out, and the wording of a run."""
