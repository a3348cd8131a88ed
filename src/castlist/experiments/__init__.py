"""Whole evaluations and training runs, from files and settings to tables."""
