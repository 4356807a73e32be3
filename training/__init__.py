"""The recipe for each shipped weight file."""
