"""The recipe for the reasoner's weights: `python -m training.reasoner DATA WORK`."""
