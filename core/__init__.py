"""Quantities, periods, evidence types, the DSL, the catalogue, errors and model loading."""

import os

# These libraries read their switches once, at import, and every other folder imports this one first.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
