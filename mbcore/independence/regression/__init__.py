"""Fisher's z and the likelihood-ratio test. Both ask whether the residuals of two variables, once
regressed on the conditioning set, are still correlated.
"""
