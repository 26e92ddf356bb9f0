"""Blocks to turns, by one set of rules for every kind of file. `building.turns_of_content` is the way in.

Whatever a rule takes out goes on the `aside` list that it is given, so that every word is accounted for.
"""
