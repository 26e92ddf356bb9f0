"""Model-written imitations of what programs and typists produce. Every person and dialogue is made up."""
