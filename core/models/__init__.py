"""Pretrained models: each is fetched and converted once, and loaded once a process."""
