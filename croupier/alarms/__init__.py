"""Alarms: the detectors that find them, and how each is worded."""
