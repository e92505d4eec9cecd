"""The second stage: the probability that a curator accepts a shortlisted edge."""
